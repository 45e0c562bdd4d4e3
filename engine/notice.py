"""What the engine has to tell a person, kept free of any language."""

from pydantic import BaseModel


class Notice(BaseModel, frozen=True):
    """A catalogue key and the values for its placeholders. `count` picks the plural."""

    key: str
    values: dict[str, str | int] = {}


def notice(key: str, /, **values: str | int) -> Notice:
    return Notice(key=key, values=values)


class ArbiterError(Exception):
    """A failure that is shown to the person as one line, with no traceback."""

    def __init__(self, key: str, /, **values: str | int) -> None:
        super().__init__(key)
        self.notice = Notice(key=key, values=values)
