"""Tables that the window, the terminal and every export show alike."""
