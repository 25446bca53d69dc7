"""From graph files and networkx graphs to links."""
