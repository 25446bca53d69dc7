"""Controls and layouts that several pages share. They send actions, and keep no state."""
