"""How related two pages are, which the criterion `topics` goes by."""
