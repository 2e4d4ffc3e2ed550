"""Making cases."""
