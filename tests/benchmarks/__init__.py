"""Speed beside the peers. These are a command, never tests: see docs/speed.md."""
