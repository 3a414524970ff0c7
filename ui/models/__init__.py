"""Saving and opening a model, and labelling new rows with it."""
