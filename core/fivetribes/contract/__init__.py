"""What a plugin supplies and what the host promises. See docs/architecture.md."""
