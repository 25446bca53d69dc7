"""The format of a saved run, its migrations, and the folder of a run."""
