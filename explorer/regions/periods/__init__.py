"""Regions from one period to the next."""
