"""Metrics and curves, on plain arrays."""
