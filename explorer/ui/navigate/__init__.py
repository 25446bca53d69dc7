"""The page Navigate: searching a network with a tree as the guide."""
