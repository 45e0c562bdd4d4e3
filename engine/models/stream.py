"""Put a reply together from server-sent events, leaving the model's reasoning out.

The SDK would build a pydantic object for every token, which costs more than the rest of a check.
"""

import json
from typing import Any

from pydantic_core import from_json

from engine.models.base import OnLine, Pulse
from engine.models.failures import AttemptError, error_in_reply

_OPEN, _CLOSE = "<think>", "</think>"
# Far above any token cap: only a server that ignores the cap gets here.
_MAX_BYTES = 16_000_000
_SHORT_LINE = 20  # characters: fences and the like may come twice


def without_reasoning(text: str) -> str:
    """Some chat templates write the opening tag themselves, so the closing one may be alone.

    A closing tag within a line of JSON is the model quoting someone's text.
    """
    thought, closed, answer = text.partition(_CLOSE)
    if thought.lstrip().startswith(_OPEN):
        return answer.strip()
    last_line = thought.rpartition("\n")[2]
    quoted = last_line.replace('\\"', "").count('"') % 2 == 1
    return (answer if closed and not quoted else text).strip()


def _parsed(document: bytes) -> Any:
    try:
        return from_json(document, cache_strings="keys")  # or the cache would keep people's text
    except ValueError:  # `json` is slower, but reads a surrogate pair split between two events
        return json.loads(document)


class Stream:
    def __init__(self, pulse: Pulse, on_line: OnLine | None, *, may_repeat: bool) -> None:
        self.finish: str | None = None
        self.tokens: tuple[int, int] | None = None
        self.raw_text = ""
        self._reasoned = False
        self._pulse = pulse
        self._on_line = on_line
        self._may_repeat = may_repeat
        self._line = ""
        self._thinking = False
        self._unread = b""
        self._size = 0

    @property
    def reasoned(self) -> bool:
        return self._reasoned or _OPEN in self.raw_text or _CLOSE in self.raw_text

    def feed(self, data: bytes) -> None:
        if not data.startswith(b":"):  # a keep-alive is no progress
            self._pulse.beat()
        self._size += len(data)
        if self._size > _MAX_BYTES:
            raise AttemptError("cut_off")
        *lines, self._unread = (self._unread + data).split(b"\n")
        self.read(*[line[5:].strip() for line in lines if line.startswith(b"data:")])

    def end(self) -> None:
        """The last event may lack its line break."""
        if self._unread.startswith(b"data:"):
            self.read(self._unread[5:].strip())

    def read(self, *documents: bytes) -> None:
        """Take events, or the whole body from a server that does not stream."""
        text = ""
        try:
            for document in documents:
                if document == b"[DONE]":
                    self.finish = self.finish or "stop"
                elif document:
                    text += self._take(_parsed(document))
        except ValueError, TypeError, AttributeError, LookupError:
            raise AttemptError("server_error") from None
        self.raw_text += text
        if text and self._on_line:
            self._tell(text, self._on_line)

    def end_at_repetition(self) -> bool:
        """A small model that has said all it can starts over, and would go on to its cap."""
        if not self._may_repeat:
            return False
        *lines, _ = self.raw_text.split("\n")
        for number, line in enumerate(lines):
            if len(line) > _SHORT_LINE and line in lines[:number]:
                self.raw_text, self.finish = "\n".join(lines[:number]), "stop"
                return True
        return False

    def _take(self, event: dict[str, Any]) -> str:
        if event.get("error"):
            raise error_in_reply(event["error"])
        if usage := event.get("usage"):
            self.tokens = int(usage["prompt_tokens"]), int(usage["completion_tokens"])
            details = usage.get("completion_tokens_details") or {}
            self._reasoned |= bool(details.get("reasoning_tokens"))
        if not event.get("choices"):
            return ""
        choice = event["choices"][0]
        self.finish = choice.get("finish_reason") or self.finish
        part = choice.get("delta") or choice.get("message") or {}
        self._reasoned |= bool(part.get("reasoning") or part.get("reasoning_content"))
        return part.get("content") or ""

    def _tell(self, text: str, on_line: OnLine) -> None:
        *lines, self._line = (self._line + text).split("\n")
        for line in lines:
            self._thinking |= line.lstrip().startswith(_OPEN)
            if self._thinking:
                _, closed, line = line.partition(_CLOSE)
                self._thinking = not closed
            if line.strip():
                on_line(line.strip())
