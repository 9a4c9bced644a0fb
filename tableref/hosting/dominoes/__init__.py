"""Hosts Challenge."""
