"""Whether a hierarchy can be believed."""
