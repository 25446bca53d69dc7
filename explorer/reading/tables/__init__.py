"""From cells to links: edge lists, matrices and the Census Bureau's tables."""
