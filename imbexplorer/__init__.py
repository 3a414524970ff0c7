"""Find out which remedy for class imbalance really helps on your data."""

__version__ = "0.1.0"
