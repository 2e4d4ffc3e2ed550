"""Reads a project: its implementations, its suites and their hooks."""
