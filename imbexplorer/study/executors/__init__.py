"""Where tasks run: in this process, in local workers or on a cluster."""
