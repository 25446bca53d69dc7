"""Panel viewers, the same in the app and in a notebook."""
