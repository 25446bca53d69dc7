"""Proposing a recipe for a table, from evidence in it, and asking about what stays open."""
