"""Trains the word spotter, and fits how sure a hearing is."""
