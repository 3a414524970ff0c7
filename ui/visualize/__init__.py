"""The Visualize tab."""
