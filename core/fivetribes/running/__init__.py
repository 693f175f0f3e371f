"""One way to run any algorithm, shared by the window, the command line and Python."""
