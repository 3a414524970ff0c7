"""Edits: changes to a data set that can be shown, undone and replayed."""
