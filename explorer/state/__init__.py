"""What a visitor is looking at, and the background work behind it."""
