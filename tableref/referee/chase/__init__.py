"""Refereeing Math Dice Chase."""
