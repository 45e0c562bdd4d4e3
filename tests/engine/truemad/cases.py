"""The sample calculations, and what the JSON form of a verdict on each must show."""

import json
from decimal import Decimal
from pathlib import Path

_FILE = Path(__file__).parents[2] / "cases" / "calculations.jsonl"
CASES = {case["id"]: case for case in map(json.loads, _FILE.read_text("utf-8").splitlines())}

# Each case's `expect`, answer by answer.
_STATUSES = {
    "hoodie": ["differs", "differs", "differs"],
    "hoodie-run-on": ["differs", "differs", "differs"],
    "ad-share": ["matches", "other_reading"],
    "cargo": ["differs", "matches", "matches"],
    "loan": ["matches", "other_reading"],
    "markup": ["other_reading"],
    "churn": ["differs", "matches", "matches"],
    "ltv": ["other_reading", "matches", "matches"],
    "tokens": ["differs", "matches", "differs"],
    "slip": ["differs", "matches"],
}
_TWO_EQUAL_READINGS = {"ad-share", "loan"}


def cents(value):
    return f"{Decimal(value):.2f}"


def assert_right(case, verdict):
    """`verdict` is parsed JSON, as `arbiter verify --json` prints it."""
    assert (verdict["kind"], verdict["outcome"]) == ("calculation", "agreed")
    assert cents(verdict["value"]) == case["right"]
    answers = verdict["answers"]
    assert [Decimal(each["value"]) for each in answers] == list(map(Decimal, case["answers"]))
    assert [each["status"] for each in answers] == _STATUSES[case["id"]]
    assert all(each["reason"] for each in answers if each["status"] == "other_reading")
    readings = {cents(each["other"]["value"]) for each in verdict["assumptions"]}
    assert readings >= set(case.get("other_readings", {}).values())
    has_equal = any(each["equal"] for each in verdict["assumptions"])
    assert has_equal == (case["id"] in _TWO_EQUAL_READINGS)
    assert any(each["slips"] for each in answers) == (case["id"] == "slip")
