"""Simulated voices, rooms and soundtracks."""
