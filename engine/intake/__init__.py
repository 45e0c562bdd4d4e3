"""Reads a request: its numbers, its competing answers, claim or calculation."""
