"""Turns doubtful evidence into moves, questions and signals. Pure: time comes in."""
