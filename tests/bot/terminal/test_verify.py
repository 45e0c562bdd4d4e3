import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.engine.engines import CLAIM
from tests.engine.truemad.cases import CASES, assert_right, cents
from tests.fakes.faults import LEAKED_KEY, Fault
from tests.fakes.replies.claims import opinion, uncheckable_panel

_NUMBERS = Path(__file__).parents[2] / "cases" / "numbers.jsonl"
NUMBERS = list(map(json.loads, _NUMBERS.read_text("utf-8").splitlines()))


async def test_a_claim_has_the_promised_fields_and_is_stored(arbiter):
    ended = await arbiter("verify", CLAIM, "--json")
    verdict = ended.json
    assert ended.err == ""
    assert [verdict[name] for name in ("id", "kind", "text", "outcome")] == [
        1,
        "claim",
        CLAIM,
        "true",
    ]
    assert verdict.keys() >= {"assumptions", "base_score", "strength"}
    assert verdict["usage"].keys() >= {"calls", "input_tokens", "output_tokens", "seconds"}
    promised = {"id", "parent", "stance", "text", "models", "score", "strength", "impact"}
    assert verdict["arguments"][0].keys() >= promised
    assert (await arbiter("export")).json == verdict | {"chat": "terminal"}


async def test_details_add_every_argument_to_the_card(arbiter):
    card = (await arbiter("verify", CLAIM)).out
    whole = (await arbiter("verify", CLAIM, "--details")).out
    texts = [each["text"] for each in (await arbiter("show", 1, "--json")).json["arguments"]]
    assert "true" in card.splitlines()[0]
    assert not all(text in card for text in texts)
    assert all(text in whole for text in texts)


@pytest.mark.parametrize("name", CASES)
async def test_sample_calculation(arbiter, name):
    assert_right(CASES[name], (await arbiter("verify", CASES[name]["text"], "--json")).json)


async def test_a_right_minority_and_a_right_person_win(arbiter):
    for name, first in (("cargo", ["487.87", "487.87", "594.85"]), ("churn", ["36.00"] * 3)):
        verdict = (await arbiter("verify", CASES[name]["text"], "--json")).json
        assert [cents(each["value"]) for each in verdict["rounds"][0]["positions"]] == first
        assert cents(verdict["value"]) == CASES[name]["right"]


async def test_dry_run_reads_the_samples_and_asks_no_model(arbiter, models):
    for case in NUMBERS:
        read = (await arbiter("verify", case["text"], "--dry-run", "--json")).json
        assert [each["value"] for each in read["numbers"]] == case["values"]
    for name in CASES.keys() - {"hoodie-run-on", "markup"}:
        read = (await arbiter("verify", CASES[name]["text"], "--dry-run", "--json")).json
        values = [Decimal(each["value"]) for each in read["answers"]]
        assert (read["kind"], values) == ("calculation", list(map(Decimal, CASES[name]["answers"])))
    assert not models.calls


async def test_dry_run_shows_slips_and_never_an_exponent(arbiter):
    asked = (
        "calc",
        "19% of 2 млн, less 0.00000001?",
        "--answer",
        "30 * 20000 = 2 млн",
        "--dry-run",
    )
    read = (await arbiter(*asked, "--json")).json
    numbers = [(each["value"], each["unit"]) for each in read["numbers"]]
    assert numbers == [("19", "%"), ("2000000", ""), ("0.00000001", "")]
    (slip,) = read["answers"][0]["slips"]
    assert (slip["stated"], slip["actual"]) == ("2000000", "600000")
    assert "600000" in (await arbiter(*asked)).out


async def test_calc_forces_a_calculation_and_profile_is_used(arbiter):
    verdict = (await arbiter("calc", CLAIM, "--profile=Quick", "--json")).json
    assert (verdict["kind"], verdict["options"]["profile"]) == ("calculation", "quick")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["-5", "is", "less", "than", "3"], "-5 is less than 3"),
        (["- shorter is better"], "- shorter is better"),
        (["-the hare is faster"], "-the hare is faster"),
        (["--force is a safe flag"], "--force is a safe flag"),
        (["--", "--force", "is", "safe"], "--force is safe"),
    ],
)
async def test_text_may_start_with_a_dash(arbiter, arguments, text):
    assert (await arbiter("verify", "--dry-run", "--json", *arguments)).json["text"] == text


async def test_an_answer_may_be_negative(arbiter):
    ended = await arbiter("verify", "What is 3 less 8?", "--answer", "-5", "--dry-run", "--json")
    assert ended.json["answers"][0]["value"] == "-5"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("dash", [["-"], []])
async def test_piped_text_is_read_however_it_was_saved(arbiter, encoding, dash):
    text = "Сколько будет скидка?\nА: 412\nБ: 355"
    saved = f"{text}\n".replace("\n", "\r\n").encode(encoding)
    read = (await arbiter("verify", *dash, "--dry-run", "--json", stdin=saved)).json
    assert (read["text"], read["language"], len(read["answers"])) == (text, "ru", 2)


async def test_text_is_never_markup_or_an_escape(arbiter, models, monkeypatch):
    odd = "[bold]Bats[/oops] :smile: \x1b[2J\x9b31m\x07 fly"
    models.script("argue", lambda call: opinion(call).replace("Published", odd))
    assert "\x9b" not in (await arbiter("verify", odd, "--json")).out
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")
    for is_terminal in (False, True):
        monkeypatch.setattr("sys.stdout.isatty", lambda answer=is_terminal: answer)
        out = (await arbiter("show", 1, "--details")).out + (await arbiter("history")).out
        assert out.count("[bold]Bats[/oops] :smile:") >= 3
        assert not set(out) & set("\x1b\x9b\x07")


async def test_a_terminal_sees_progress_and_a_pipe_only_json(arbiter, models, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    ended = await arbiter("verify", CLAIM, "--json")
    assert ended.json["outcome"] == "true"
    assert "9 of 9" in ended.err


async def test_a_source_makes_a_private_claim_checkable(arbiter, models, tmp_path):
    claim, fact = "Our delivery takes three days", "Delivery takes three working days from payment."
    (tmp_path / "contract.txt").write_text(f"Prices are fixed for a year. {fact}")
    uncheckable_panel(models, "private")
    assert (await arbiter("verify", claim, "--json")).json["outcome"] == "not_checkable"
    verdict = (await arbiter("verify", claim, "--source", "contract.txt", "--json")).json
    sources = [each["source"] for each in verdict["arguments"] if each["source"]]
    assert verdict["outcome"] in ("true", "leans_true")
    assert {(each["title"], each["quote"]) for each in sources} == {("contract.txt", fact)}
    assert fact[:-1] in (await arbiter("show", 2)).out

    invented = "It comes within one hour."
    models.script("argue", lambda call: opinion(call, kind="private").replace(fact, invented))
    ended = await arbiter("verify", claim, "--source", "contract.txt", "--details")
    assert ended.code == 0
    assert "one hour" not in ended.out


async def test_a_verdict_that_cannot_be_stored_is_still_printed(arbiter, tmp_path):
    (tmp_path / "data").write_text("a file where the folder should be")
    ended = await arbiter("verify", CLAIM, "--json")
    verdict = json.loads(ended.out)
    assert (ended.code, verdict["outcome"], verdict["id"]) == (1, "true", None)
    assert ended.err.startswith("The verdict was not stored.")


async def test_a_refused_key_is_one_line_without_the_key(arbiter, models):
    models.script("*", lambda _call: Fault.bad_key())
    line = (await arbiter("verify", CLAIM, "--json")).complaint
    assert "key" in line
    assert LEAKED_KEY not in line
