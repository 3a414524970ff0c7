"""Benchmarks. Run `python3 packaging/bootstrap.py benchmark --help`."""
