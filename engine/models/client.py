"""A model behind an OpenAI-compatible endpoint: streamed, retried, and held to a deadline."""

import asyncio
import json
import random
import time
from base64 import b64encode
from collections.abc import Awaitable, Callable

from engine.models.base import Call, ModelError, OnLine, Reply, estimate_tokens
from engine.models.endpoint import Endpoint
from engine.models.failures import AttemptError
from engine.models.stream import Stream, without_reasoning
from engine.request import File

DEADLINE = 90.0
# Reasoning counts against a reply's token cap, and can use all of it before the answer starts.
REASONING_ROOM = 4000

_ATTEMPTS = 3
_FIRST_PAUSE = 0.2


class Client:
    def __init__(
        self,
        endpoint: Endpoint,
        name: str,
        deadline: float = DEADLINE,
        effort: str | None = None,
        longest_reply: int | None = None,
    ) -> None:
        self.endpoint = endpoint
        self.name = name
        self._deadline = deadline
        self._longest_reply = longest_reply  # set for a small model, whose every token is slow
        self._not_before = 0.0
        # Ollama silently ignores the newer name; OpenAI's reasoning models refuse the older.
        self._cap_name = "max_completion_tokens" if endpoint.is_openai else "max_tokens"
        self._reasons = endpoint.is_openai or effort not in (None, "none")
        # Each of these is dropped for good once the server has refused it by name.
        self._extras: dict[str, object] = {"stream_options": {"include_usage": True}}
        if effort or endpoint.is_openai:
            self._extras["reasoning_effort"] = effort or "low"
        else:
            self._extras["temperature"] = 0.3

    def output_cap(self, call: Call) -> int:
        cap = call.max_tokens + (REASONING_ROOM if self._reasons else 0)
        return min(cap, self._longest_reply or cap)

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        if recording := call.recording:
            return await self._persist(lambda: self._transcribe(recording, call.input_tokens))
        stream = await self._persist(lambda: self._stream(call, on_line))
        text = without_reasoning(stream.raw_text)
        spent = stream.tokens or (call.input_tokens, estimate_tokens(stream.raw_text))
        self._reasons |= stream.reasoned or (stream.finish == "length" and not text)
        if stream.finish == "length":
            at_limit = self.output_cap(call) == self._longest_reply
            raise ModelError(self.name, "cut_off", spent, final=at_limit)
        if stream.finish == "content_filter":
            raise ModelError(self.name, "rejected", spent)
        if not text:
            raise ModelError(self.name, "unreadable", spent)
        # Half of a surrogate pair is valid in JSON, and cannot be stored or sent on.
        return Reply(text.encode(errors="replace").decode(), *spent)

    async def _transcribe(self, recording: File, estimate: int) -> Reply:
        async with self.endpoint.attempt() as sdk:
            response = await sdk.audio.transcriptions.with_raw_response.create(
                model=self.name, file=(recording.name, recording.content)
            )
        try:
            heard = json.loads(response.content)
            text, usage = heard["text"].strip(), heard.get("usage") or {}
            output = usage.get("output_tokens", estimate_tokens(text))
            return Reply(text, int(usage.get("input_tokens", estimate)), int(output))
        except ValueError, TypeError, KeyError, AttributeError:
            raise AttemptError("server_error") from None

    async def _persist[T](self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Retry what may pass. The SDK's own timeout is per read, and so is no deadline."""
        await self.endpoint.open()
        ends = time.monotonic() + self._deadline
        failures = 0
        try:
            async with asyncio.timeout(self._deadline):
                while self._not_before < ends:
                    if (pause := self._not_before - time.monotonic()) > 0:
                        await asyncio.sleep(pause)
                        continue
                    try:
                        return await attempt()
                    except AttemptError as error:
                        failures += 1
                        await self._back_off(error, failures)
        except TimeoutError:
            raise ModelError(self.name, "timeout") from None
        raise ModelError(self.name, "rate_limited")

    async def _back_off(self, error: AttemptError, failures: int) -> None:
        if error.may_pass and error.retry_after:
            # Every call to this model waits, not only the one that was told to.
            self._not_before = max(self._not_before, time.monotonic() + error.retry_after)
        if not error.may_pass or failures == _ATTEMPTS:
            raise ModelError(self.name, error.cause) from None
        await asyncio.sleep(_FIRST_PAUSE * 2 ** (failures - 1) * random.uniform(0.5, 1.5))

    async def _stream(self, call: Call, on_line: OnLine | None) -> Stream:
        while True:
            body = self._body(call)
            stream = Stream(call.pulse, on_line, may_repeat=bool(self._longest_reply))
            call.pulse.beat()
            try:
                await self.endpoint.chat(body, stream)
            except AttemptError as error:
                if error.cause != "rejected" or not self._adapt(body, error.complaint):
                    raise
            else:
                if stream.finish in (None, "error"):
                    raise AttemptError("server_error")
                return stream
            finally:
                call.pulse.silent_since = None

    def _body(self, call: Call) -> dict[str, object]:
        messages: list[dict[str, object]] = [
            {"role": message.role, "content": message.text} for message in call.messages
        ]
        if call.image:
            first = next(message for message in messages if message["role"] == "user")
            url = f"data:{call.image.media_type};base64,{b64encode(call.image.content).decode()}"
            first["content"] = [
                {"type": "text", "text": first["content"]},
                {"type": "image_url", "image_url": {"url": url}},
            ]
        cap = {self._cap_name: self.output_cap(call)}
        return {"model": self.name, "messages": messages, "stream": True, **cap, **self._extras}

    def _adapt(self, sent: dict[str, object], complaint: str) -> bool:
        """Learn from a refused parameter. True where the request will now be different."""
        if "max_tokens" in sent and "'max_completion_tokens' instead" in complaint:
            self._cap_name, self._reasons = "max_completion_tokens", True
            return True
        for name in ("stream_options", "reasoning_effort", "temperature"):
            if name in sent and name in complaint:
                self._extras.pop(name, None)
                return True
        return False
