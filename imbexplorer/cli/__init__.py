"""The imbx command."""
