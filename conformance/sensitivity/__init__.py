"""Showing that seeds and commands really change the result."""
