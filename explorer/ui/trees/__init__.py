"""What the pages on trees share: the run on show, its settings, and pictures of a tree."""
