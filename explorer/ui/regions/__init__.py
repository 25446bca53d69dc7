"""The page Regions: a hierarchy of places, cut on a map."""
