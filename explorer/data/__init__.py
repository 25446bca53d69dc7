"""The networks, flows and places that both methods work on."""
