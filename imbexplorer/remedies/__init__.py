"""What can be done about imbalance, one module per family."""
