"""Projects and exports. See docs/projects.md."""
