"""Samples in, hearings out; text in, spoken samples out."""
