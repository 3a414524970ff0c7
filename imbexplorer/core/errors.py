"""Errors whose message is written for the user. Anything else that is raised is a bug."""


class ImbexplorerError(Exception):
    """A problem the user can put right; the message names the cause."""


class DataError(ImbexplorerError):
    """A file or data set cannot be read, written or edited as asked."""


class SpecError(ImbexplorerError):
    """A remedy, classifier or option is unknown or out of bounds."""


class StudyError(ImbexplorerError):
    """A study cannot run as it is set up."""
