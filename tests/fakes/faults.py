"""The ways in which real model endpoints fail. A script returns one in place of a reply."""

import json
from dataclasses import dataclass, field

# Real servers echo keys in their errors; this must never reach a person.
LEAKED_KEY = "sk-leaked-0123456789"


@dataclass(frozen=True)
class Fault:
    """A raw HTTP answer; or, given `text`, a well-formed reply that is of no use."""

    status: int = 200
    body: str = ""
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)
    text: str | None = None
    finish: str | None = "stop"  # None: the stream breaks off
    stall: float = 0  # seconds of silence, after which the default reply is sent

    @classmethod
    def error(cls, status, message, code=None, param=None, headers=None):
        error = {"message": message, "type": "invalid_request_error", "param": param, "code": code}
        return cls(status, json.dumps({"error": error}), headers=headers or {})

    @classmethod
    def bad_key(cls):
        return cls.error(401, f"Incorrect API key provided: {LEAKED_KEY}", "invalid_api_key")

    @classmethod
    def forbidden(cls):
        return cls.error(403, "Region not supported", "unsupported_country_region_territory")

    @classmethod
    def unknown_model(cls):
        return cls.error(404, "The model does not exist", "model_not_found")

    @classmethod
    def no_credit(cls):
        return cls.error(402, "Insufficient credits", 402)

    @classmethod
    def quota(cls):
        return cls.error(429, "You exceeded your current quota", "insufficient_quota")

    @classmethod
    def rate_limited(cls, retry_after=0.05):
        headers = {"Retry-After": str(retry_after)}
        return cls.error(429, "Rate limit reached", "rate_limit_exceeded", headers=headers)

    @classmethod
    def server_error(cls, status=500):
        return cls.error(status, "The server had an error")

    @classmethod
    def hang(cls, seconds=3600):
        return cls(stall=seconds)

    @classmethod
    def html(cls):
        return cls(body=f"<html><h1>Sign in</h1>{LEAKED_KEY}</html>", content_type="text/html")

    @classmethod
    def error_in_200(cls, code=502):
        return cls.error(200, f"Provider returned error for {LEAKED_KEY}", code)

    @classmethod
    def empty(cls):
        return cls(text="")

    @classmethod
    def cut_off(cls):
        return cls(text='{"score": 0.', finish="length")

    @classmethod
    def broken_stream(cls):
        return cls(text="The first half of", finish=None)

    @classmethod
    def garbled(cls):
        return cls(text="}{ ÿþ N/A 9 ]] the the the")
