"""Charts of runs, fits and studies."""
