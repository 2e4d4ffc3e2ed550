"""Deciding what is equal, and saying where two outcomes differ."""
