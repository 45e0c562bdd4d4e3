"""The checker in a process of its own, so that checks get a second core and hold up no chat."""
