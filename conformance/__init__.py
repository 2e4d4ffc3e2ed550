"""Certify that two copies of deterministic game logic agree."""
