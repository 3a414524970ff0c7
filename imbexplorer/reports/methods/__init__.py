"""The paragraphs of the methods text, each from what the results record."""
