"""Setting up a room of computers that have no network. See docs/labs.md."""
