"""Prometheus metrics. No label holds a chat, a person or any text."""

from prometheus_client import Counter, Gauge, Histogram

from bot.jobs.order import Result

EVENTS = Counter("arbiter_events", "Messages and presses taken in", ["messenger"])
REFUSALS = Counter("arbiter_refusals", "Requests from people who are not served")
DELIVERY_RETRIES = Counter("arbiter_delivery_retries", "Sends and edits put off", ["messenger"])
OPEN_CHECKS = Gauge("arbiter_open_checks", "Checks that wait or run")

_CHECKS = Counter("arbiter_checks", "Ended checks", ["outcome"])
_CALLS = Counter("arbiter_model_calls", "Model calls of ended checks")
_TOKENS = Counter("arbiter_tokens", "Tokens of ended checks", ["direction"])
_SECONDS = Histogram(
    "arbiter_check_seconds", "From admission to result", buckets=(1, 2, 5, 10, 20, 40, 80, 160, 320)
)


def count_result(result: Result, seconds: float) -> None:
    _CHECKS.labels(result.verdict.outcome if result.verdict else "failed").inc()
    _CALLS.inc(result.usage.calls)
    _TOKENS.labels("input").inc(result.usage.input_tokens)
    _TOKENS.labels("output").inc(result.usage.output_tokens)
    _SECONDS.observe(seconds)
