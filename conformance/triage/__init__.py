"""From a lead to a failure worth reading: confirmed, shrunk, grouped and explained."""
