"""The window. Plugins may use `views`, `forms`, `workers`, `theme` and `text`."""
