"""Views as pictures and tables as sheets, in files or on the clipboard."""
