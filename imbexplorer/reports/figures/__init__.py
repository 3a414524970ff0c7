"""Figures: matplotlib objects without pyplot, the same on screen and on disk."""
