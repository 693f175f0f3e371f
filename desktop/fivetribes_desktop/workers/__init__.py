"""Running algorithms off the GUI thread."""
