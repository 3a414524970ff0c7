"""The Classify tab after Start."""
