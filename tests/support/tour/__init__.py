"""A walk through every page, dialog and view of the real window, to look at or to inspect."""
