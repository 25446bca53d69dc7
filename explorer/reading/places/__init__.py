"""Points, shapes and distances, and joining them to the nodes."""
