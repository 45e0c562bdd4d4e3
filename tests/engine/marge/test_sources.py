import asyncio

import pytest

from engine.evidence.types import Evidence, Passage
from tests.fakes.replies.claims import opinion, uncheckable_panel

CLAIM = "The commission goes up on Monday"
QUOTE = "From Monday the commission on clothing rises to 34.5%."
PAGE = Passage("p1", "Tariffs", f"Dear sellers. {QUOTE}", "https://shop.example/t", "2030-01-02")
EVIDENCE = Evidence((PAGE,))


def sourced(verdict):
    return [argument for argument in verdict.arguments if argument.source]


@pytest.mark.parametrize("kind", ["recent", "private"])
async def test_a_source_makes_the_claim_checkable(fake, check, asked, kind):
    uncheckable_panel(fake, kind)
    assert (await check(CLAIM)).outcome == "not_checkable"
    verdict = await check(CLAIM, evidence=EVIDENCE)
    assert (verdict.outcome, verdict.needs_source, verdict.base_score) == ("true", True, 0.5)
    [argument] = sourced(verdict)
    assert (argument.source.quote, argument.source.url) == (QUOTE, PAGE.url)
    assert argument.models == ["a", "b", "c"]
    assert QUOTE in [call.data.get("quote") for call in asked("score")]


async def test_a_source_does_not_make_an_opinion_checkable(fake, check):
    fake.script("argue", lambda call: opinion(call, kind="opinion"))
    assert (await check(CLAIM, evidence=EVIDENCE)).outcome == "not_checkable"


@pytest.mark.parametrize(("kind", "outcome"), [("fact", "true"), ("recent", "not_checkable")])
async def test_an_invented_quote_or_link_is_dropped(fake, check, kind, outcome):
    line = "FOR: It is announced at https://made.up/news today. | p1 | the commission will double"
    fake.script("argue", lambda _call: f"KIND: {kind}\n{line}")
    verdict = await check(CLAIM, evidence=EVIDENCE)
    assert verdict.outcome == outcome
    assert not any(word in verdict.model_dump_json() for word in ("made.up", "double", "Tariffs"))


async def test_copies_of_one_text_count_once(fake, check):
    copies = Evidence((PAGE, Passage("p2", "A repost", PAGE.text), Passage("p3", "Another", QUOTE)))
    line = "FOR: Page {seat} announces it. | p{seat} | " + QUOTE
    fake.script("argue", lambda call: line.format(**call.data))
    verdict = await check(CLAIM, evidence=copies, merge="union")
    assert [argument.models for argument in verdict.arguments] == [["a", "b", "c"]]


async def test_a_copy_of_the_claim_proves_nothing(fake, check):
    uncheckable_panel(fake)
    verdict = await check(CLAIM, evidence=Evidence((Passage("p1", "A post", f"{CLAIM}!!!"),)))
    assert verdict.outcome == "not_checkable"
    assert [each.key for each in verdict.notices] == ["claim.source_repeats"]


async def test_memory_against_a_source_is_a_disputed_assumption_and_cannot_win(fake, check):
    memory = "AGAINST: The commission has been fixed for years."
    fake.script("argue", lambda _: f"KIND: recent\nFOR: The page says so. | p1 | {QUOTE}\n{memory}")
    fake.script("score", lambda call: "moderately certain" if "quote" in call.data else "certain")
    verdict = await check(CLAIM, evidence=EVIDENCE, profile="quick")
    assert (verdict.outcome, verdict.strength < 0.45) == ("disputed", True)
    assumption = verdict.assumptions[0]
    assert (assumption.why, assumption.text) == ("source_disagrees", memory.partition(" ")[2])
    assert sourced(verdict)[0].id in assumption.arguments


async def test_search_runs_beside_generation_and_enters_the_same_tree(fake, check, asked):
    found = asyncio.get_running_loop().create_future()
    uncheckable_panel(fake)

    def finish_searching(_call):
        if len(asked("argue")) == 3 and not found.done():
            found.set_result(EVIDENCE)

    fake.script("*", finish_searching)
    verdict = await check(CLAIM, found=found)
    assert verdict.outcome == "leans_true"
    assert [argument.source.title for argument in verdict.arguments] == ["Tariffs"]


async def test_a_search_that_finds_nothing_costs_no_call(check, asked):
    found = asyncio.get_running_loop().create_future()
    found.set_result(Evidence())
    assert (await check(found=found)).outcome == "true"
    assert len(asked("argue")) == 3
