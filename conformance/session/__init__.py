"""One run: which implementations take part, on which suites, and its verdict."""
