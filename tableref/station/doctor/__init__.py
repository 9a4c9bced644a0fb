"""Tries each part of the station, and says how to mend it."""
