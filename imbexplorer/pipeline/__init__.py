"""Preparation, remedy and classifier as one object: fitting, storing and describing it."""
