"""What remedies and classifiers share. Workers import it, so it needs only NumPy to load."""
