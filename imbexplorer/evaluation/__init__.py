"""What results mean: measures, comparisons, ranks and the verdict."""
