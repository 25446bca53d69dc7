"""The criteria and the structure measures of a tree."""
