"""Telegram's numbers for chats and people, as the conversation writes them."""

NAME = "telegram"


def neutral_id(number: int) -> str:
    return f"{NAME}:{number}"


def telegram_id(neutral: str) -> int:
    return int(neutral.removeprefix(f"{NAME}:"))
