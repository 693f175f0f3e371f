"""The main window and its cards."""
