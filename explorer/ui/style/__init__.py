"""Text, legends, icons and the two themes."""
