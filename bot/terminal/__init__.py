"""The arbiter command."""
