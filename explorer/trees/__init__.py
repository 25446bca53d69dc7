"""Spanning trees that are good to navigate by (John, Granitzer and Helic, 2016)."""
