"""Drawing cases, and running campaigns of them."""
