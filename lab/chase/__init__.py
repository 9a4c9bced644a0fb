"""Simulated games of Math Dice Chase, in which the players answer the referee."""
