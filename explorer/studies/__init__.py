"""Many seeded runs, on all cores or on a cluster."""
