"""The page Beat it: improving a tree by hand."""
