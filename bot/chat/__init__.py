"""The conversation, written once for every messenger."""
