"""The exact rules. Pure: no I/O, clock, threads or third-party code."""
