"""Trees that obey the limits of a site's menu."""
