"""The version of imbexplorer."""

__version__ = "0.1.0"
