"""Results as tables, graph files and shapes."""
