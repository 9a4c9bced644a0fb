"""Simulated adults who play Challenge before the referee."""
