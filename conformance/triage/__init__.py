"""From a mismatch to a failure worth reading: confirmed, shrunk, grouped and explained."""
