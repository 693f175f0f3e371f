"""The Plugins dialog, and the banner that leads to it."""
