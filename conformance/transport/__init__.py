"""Starting an adapter and talking to it."""
