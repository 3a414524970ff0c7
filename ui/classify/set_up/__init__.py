"""The Classify tab before Start."""
