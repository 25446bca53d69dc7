"""The frame around the pages: tabs, the address, lessons, and a visitor's workspace."""
