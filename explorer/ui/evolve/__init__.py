"""The page Evolve: a run of the genetic algorithm, generation by generation."""
