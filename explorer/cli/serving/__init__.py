"""The server of the app, and its logins."""
