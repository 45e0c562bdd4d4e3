"""Telegram: updates to neutral events, cards to messages."""
