"""Projects and exports. See docs/projects.md and docs/format.md."""
