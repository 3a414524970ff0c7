"""Icons and sample data."""
