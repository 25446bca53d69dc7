"""Named regions: cuts, rules, tables and comparisons."""
