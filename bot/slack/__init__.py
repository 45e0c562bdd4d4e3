"""Slack: payloads to neutral events, cards to blocks."""
