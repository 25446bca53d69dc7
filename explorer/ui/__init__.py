"""The app, and the same views for notebooks. Each page is one folder."""
