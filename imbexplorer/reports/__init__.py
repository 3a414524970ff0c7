"""Tables, figures and documents derived from results."""
