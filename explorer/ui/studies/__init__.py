"""The page Studies: many seeded runs."""
