"""The search for the regions that meet a rule and have the highest interaction index."""
