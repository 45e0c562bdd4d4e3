"""A stored request's way through the queue to a delivered verdict."""
