"""Hosts Math Dice Chase."""
