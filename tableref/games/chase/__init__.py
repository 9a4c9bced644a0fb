"""Math Dice Chase."""
