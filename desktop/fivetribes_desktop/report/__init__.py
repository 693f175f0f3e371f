"""A project as one web page or PDF. `dialog` runs in the window, and the rest in a child process."""
