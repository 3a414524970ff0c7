"""Data sets: reading, writing, editing and checking them."""
