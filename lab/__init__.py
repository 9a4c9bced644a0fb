"""The simulator, training and benchmarks. Not installed."""
