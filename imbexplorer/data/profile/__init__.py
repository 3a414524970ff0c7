"""Facts about a data set: its summary, histograms and health."""
