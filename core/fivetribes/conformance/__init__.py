"""The checks that any plugin can be put through. See docs/writing-plugins.md."""
