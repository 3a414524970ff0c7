"""WEKA's supervised instance filters, written from their observed behaviour to give WEKA's rows in WEKA's order."""
