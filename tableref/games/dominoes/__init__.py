"""The rules of Challenge, the domino bluffing game."""
