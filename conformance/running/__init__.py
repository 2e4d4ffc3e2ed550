"""Starting adapters and talking to them, whatever they do."""
