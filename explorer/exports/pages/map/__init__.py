"""The interactive map as one file. D3 7.9.0 is bundled unchanged, under `d3.LICENSE`."""
