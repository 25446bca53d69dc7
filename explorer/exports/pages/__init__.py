"""Web pages that open offline: replays, reports and menus."""
