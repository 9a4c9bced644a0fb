"""Films a simulated table from above."""
