"""WEKA's classifiers, written from their papers and documented behaviour to give WEKA's results."""
