"""Checking every transition that one config and seed can reach."""
