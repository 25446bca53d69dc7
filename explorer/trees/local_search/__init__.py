"""Improving one tree by exchanging edges."""
