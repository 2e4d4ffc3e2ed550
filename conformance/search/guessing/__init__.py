"""Guesses commands that will work, for a suite that cannot list its legal moves."""
