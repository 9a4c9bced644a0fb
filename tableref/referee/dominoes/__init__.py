"""Referees Challenge, the domino bluffing game."""
