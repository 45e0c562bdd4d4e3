"""The names of the slash commands, and the command words that people type."""

import re
from collections.abc import Sequence

from bot.chat.events import COMMANDS, Command
from engine.notice import ArbiterError

_OWN_NAME: tuple[Command, ...] = ("verify", "calc", "history")
_VALID_NAME = re.compile(r"/[\w-]{1,31}")
_BUILT_IN = re.compile(
    "/(away|collapse|dnd|expand|feed|invite|join|leave|me|msg|mute|open|pro|remind|search"
    "|shortcuts|shrug|status|topic|who)"
)
_FIRST_WORD = re.compile(r"(/?)([\w-]+):?(?:\s+|$)")


class Commands:
    """Three commands have a name of their own; the rest are words after the fourth name."""

    def __init__(self, names: Sequence[str]) -> None:
        slashed = ["/" + name.removeprefix("/").lower() for name in names]
        if len(slashed) != len(_OWN_NAME) + 1 or len(set(slashed)) != len(slashed):
            raise ArbiterError("slack.four_commands")
        for name in slashed:
            if not _VALID_NAME.fullmatch(name) or _BUILT_IN.fullmatch(name):
                raise ArbiterError("slack.bad_command", name=name)
        *own, self.main = slashed
        self._own = dict(zip(_OWN_NAME, own, strict=True))
        self._by_name = {name: command for command, name in self._own.items()}

    def spell(self, command: Command) -> str:
        return self._own.get(command, f"{self.main} {command}")

    def slash(self, name: str, text: str) -> tuple[Command, str]:
        if name in self._by_name:
            return self._by_name[name], text
        command, rest = self.leading(text, expected=True)
        return command or ("verify" if len(text.split()) > 1 else "help"), rest

    def leading(self, text: str, *, expected: bool = False) -> tuple[Command | None, str]:
        """Split off a first word that is a command, unless it only begins a sentence."""
        first = _FIRST_WORD.match(text)
        if not first:
            return None, text
        word, rest = first[2].lower(), text[first.end() :]
        if first[1] and f"/{word}" in (self.main, *self._by_name):
            return self.slash(f"/{word}", rest)
        command = COMMANDS.get(word)
        # "Export duties rose in May" is a claim; "export csv" is not.
        meant = expected or first[1] or command in ("verify", "calc") or len(rest.split()) < 2
        return (command, rest) if command and meant else (None, text)
