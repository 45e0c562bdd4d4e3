"""Why a server refused or failed a call. What it said is read here and goes no further."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from engine.models.base import Cause

_BY_STATUS: dict[int, Cause] = {
    401: "bad_key",
    402: "no_credit",
    403: "forbidden",
    404: "unknown_model",
    408: "server_error",
    409: "server_error",
    429: "rate_limited",
}
_BILLING_CODES = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_not_active",
    "spend_limit_exceeded",
)
_UNKNOWN_MODEL = ("model_not_found", "not a valid model")  # OpenRouter says so with a 400


class AttemptError(Exception):
    """One failed request. `complaint` may hold a key, so it is kept out of the message."""

    def __init__(self, cause: Cause, complaint: str = "", retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.complaint = complaint
        self.retry_after = retry_after

    @property
    def may_pass(self) -> bool:
        return self.cause in ("rate_limited", "server_error", "unreachable")


def refusal(status: int, body: object, headers: Mapping[str, str]) -> AttemptError:
    complaint = json.dumps(body, default=str).lower()
    cause = _BY_STATUS.get(status, "rejected" if 400 <= status < 500 else "server_error")
    if any(code in complaint for code in _BILLING_CODES):
        cause = "no_credit"
    elif any(code in complaint for code in _UNKNOWN_MODEL):
        cause = "unknown_model"
    return AttemptError(cause, complaint, _retry_after(headers))


def error_in_reply(error: object) -> AttemptError:
    """OpenRouter reports failures inside HTTP 200, with the status as the error's code."""
    code = error.get("code") if isinstance(error, dict) else None
    return refusal(code if isinstance(code, int) else 500, error, {})


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
