"""A study's results as one file."""
