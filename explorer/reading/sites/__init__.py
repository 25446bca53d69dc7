"""Web sites: a crawler's table of links, or a folder of built pages."""
