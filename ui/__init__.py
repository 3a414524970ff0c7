"""The window. Widgets only: every rule lives in the model."""
