"""One run: who takes part, what they are compared on, and the verdict."""
