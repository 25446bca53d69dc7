"""The page Inside: one mating, move by move."""
