"""Results as files for other programs: tables, graphs, shapes, pictures and pages."""
