"""The genetic algorithm's loop, the user's own operators, and the trace of one mating."""
