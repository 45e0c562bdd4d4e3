"""What an OpenAI-compatible server accepts as a chat request, and what scripts see of it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from tests.fakes.faults import Fault

_PARAMETERS = {
    "model": str,
    "messages": list,
    "stream": bool,
    "stream_options": dict,
    "max_tokens": int,
    "max_completion_tokens": int,
    "temperature": (int, float),
    "top_p": (int, float),
    "seed": int,
    "stop": (str, list),
    "reasoning_effort": str,
    "response_format": dict,
}
_IMAGES = tuple(f"data:image/{kind};base64," for kind in ("png", "jpeg", "gif", "webp"))


@dataclass(frozen=True)
class FakeCall:
    model: str
    task: str
    data: dict
    messages: list  # as sent: {"role": ..., "content": ...}
    headers: Mapping
    body: dict

    @property
    def key(self):
        return key_in(self.headers)

    @property
    def input_tokens(self):
        return sum(count_tokens(_text(message)) + 4 for message in self.messages)


def count_tokens(text):
    """Near a current tokenizer: four characters of English to a token, or three of Russian."""
    wide = len(text.encode(errors="replace")) - len(text)
    return round((len(text) + wide / 3) / 4 + 0.49)


def key_in(headers):
    return headers.get("Authorization", "").removeprefix("Bearer ")


def read_call(body, headers):
    data = {}
    for message in reversed(body["messages"]):
        if message["role"] == "user" and (text := _text(message)).startswith('{"task"'):
            data = json.loads(text)
            break
    return FakeCall(body["model"], data.get("task", ""), data, body["messages"], headers, body)


def objection(body):
    """The 400 that a real server would answer with, if any."""
    for name in ("model", "messages"):
        if not body.get(name):
            return Fault.error(400, f"Missing required parameter: '{name}'", param=name)
    for name, value in body.items():
        if not isinstance(value, _PARAMETERS.get(name, ())):
            return Fault.error(400, f"Unknown parameter or invalid type: '{name}'", param=name)
    if "stream_options" in body and not body.get("stream"):
        return Fault.error(400, "'stream_options' is only allowed when 'stream' is enabled")
    caps = [body[name] for name in ("max_tokens", "max_completion_tokens") if name in body]
    if len(caps) > 1 or min(caps, default=1) < 1:
        return Fault.error(400, "Give one token cap, of at least 1")
    if not all(map(_is_message, body["messages"])):
        return Fault.error(400, "Invalid message", param="messages")
    return None


def _is_message(message):
    content = message.get("content")
    if message.get("role") == "user" and isinstance(content, list):
        return all(
            part["type"] == "text" or part["image_url"]["url"].startswith(_IMAGES)
            for part in content
        )
    return message.get("role") in ("system", "user", "assistant") and isinstance(content, str)


def _text(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
