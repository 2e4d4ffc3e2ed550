"""Stored cases: golden vectors, hand-written cases and case files."""
