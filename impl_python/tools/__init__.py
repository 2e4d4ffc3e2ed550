"""Command-line tools built on the engines. All input and output lives here, so the engines stay pure."""
