"""Studies: their settings, splits, scheduling and results."""
