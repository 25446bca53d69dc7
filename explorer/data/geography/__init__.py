"""Where nodes are, and which lie side by side."""
