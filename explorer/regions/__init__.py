"""Nested regions that explain flows (Sobolevsky's hierarchical distance)."""
