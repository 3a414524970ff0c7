"""Telling whether a project file is still the one that was opened or saved."""

import hashlib
import zipfile
from pathlib import Path


def revision_of(archive: zipfile.ZipFile) -> str:
    """Changes with the content, not with the file's date. The members' checksums make it quick at any size."""
    members = [(member.filename, member.file_size, member.CRC) for member in archive.infolist()]
    return hashlib.sha256(repr(members).encode()).hexdigest()


def differs_on_disk(path: Path, revision: str | None) -> bool:
    """Whether saving to `path` would replace anything but that revision."""
    try:
        with zipfile.ZipFile(path) as archive:
            return revision_of(archive) != revision
    except (FileNotFoundError, NotADirectoryError):
        return False
    except (OSError, zipfile.BadZipFile, ValueError, NotImplementedError):
        return True
