"""Pictures as files for print, and as HoloViews overlays."""
