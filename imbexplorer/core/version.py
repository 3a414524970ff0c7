"""The version of imbexplorer."""

__version__ = "0.2.0"
