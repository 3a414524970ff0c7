"""Studies: folds, runs, results and their statistics."""
