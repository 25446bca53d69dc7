"""The page Runs: a visit's results."""
