"""Drawing configs, commands and seeds from a suite's schemas."""
