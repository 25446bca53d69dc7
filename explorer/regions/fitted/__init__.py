"""The methods `search` and `paper`, which fit the places' strengths too."""
