"""The classifiers and their options."""
