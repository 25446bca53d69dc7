"""Pictures of results, with no knowledge of Panel."""
