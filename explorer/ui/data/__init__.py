"""The page Your data: uploads, and how they are read."""
