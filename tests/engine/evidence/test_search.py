from dataclasses import replace

import pytest

from bot.settings.app import Settings
from bot.sources import open_library
from engine.evidence.types import Evidence
from tests.fakes.web import FakeWeb

CLAIM = "The Great Wall is visible from the Moon"
DENIAL = "No astronaut has seen the Great Wall from the Moon with the naked eye."


def settings(site, search=True):
    urls = {"searxng_url": site.url, "wikipedia_url": site.url}
    return Settings(search=search, source_hosts=[site.host], **urls)


@pytest.fixture
async def library(site, monkeypatch):
    """With deadlines that a busy machine cannot miss."""
    monkeypatch.setattr("engine.evidence.search.PAGE_SECONDS", 120)
    async with open_library(settings(site), None) as opened:
        yield replace(opened, search_seconds=120)


async def test_nothing_leaves_until_the_owner_switches_search_on(site):
    async with open_library(settings(site, Settings().search), None) as library:
        assert await library.search(CLAIM, "en") == Evidence()
    assert site.requests == []


async def test_both_services_are_asked_for_both_sides_and_copies_count_once(library, site):
    site.articles = {"Great Wall": DENIAL, "Tea": "A drink."}
    guide = site.page("/guide", "Guide", "Our guides say the Wall is visible from space.")
    site.results = [
        {"url": guide, "title": "Guide", "content": "Our …", "publishedDate": "2025-01-02T00:00"},
        {"url": site.serve("/mirror", DENIAL.upper()), "title": "Mirror", "publishedDate": None},
        {"url": site.serve("/tea", "Green leaves steep quickly."), "title": "Tea"},
    ]
    evidence = await library.search(CLAIM, "en")
    found = [(passage.title, passage.url, passage.date) for passage in evidence.passages]
    assert found == [
        ("Guide", guide, "2025-01-02"),
        ("Great Wall", f"{site.url}/wiki/Great_Wall", "2026-05-04"),
    ]
    assert "visible from space" in evidence.passages[0].text
    assert [(note.kind, note.problem) for note in evidence.notes] == [("search", None)] * 2
    for name in ("q", "srsearch"):
        asked = {request.query[name] for request in site.requests if name in request.query}
        assert sorted("myth" in query for query in asked) == [False, True]


async def test_a_result_cannot_lead_to_a_private_address_or_a_script(library, site):
    async with FakeWeb() as inner:
        site.results = [
            {"url": "javascript:alert(1)", "title": "Script", "content": CLAIM},
            {"url": inner.serve("/admin", CLAIM), "title": "Inner", "content": DENIAL},
        ]
        evidence = await library.search(CLAIM, "en")
    assert inner.requests == []
    assert [passage.text for passage in evidence.passages] == [DENIAL]


async def test_a_claim_cannot_steer_the_search_engine_or_leak_a_link(library, site):
    text = f"!!g :fr intitle:wall {site.url}/secret " + "стена " * 200
    evidence = await library.search(text, "ru")
    assert evidence == Evidence()
    for request in site.requests:
        query = request.query.get("q") or request.query["srsearch"]
        assert not any(sign in query for sign in ("!", ":", "secret"))


@pytest.mark.parametrize("body", ["<html>busy</html>", "[]", '{"results": 3}'])
async def test_a_service_that_fails_costs_only_its_own_results(library, site, body):
    site.articles = {"Great Wall": DENIAL}
    site.serve("/search", body)
    evidence = await library.search(CLAIM, "en")
    assert [passage.text for passage in evidence.passages] == [DENIAL]
    assert evidence.notes[-1].problem.values == {"name": "SearXNG"}


async def test_silent_services_are_left_at_the_deadline(library, site):
    site.silent("/search")
    site.silent("/w/api.php")
    evidence = await replace(library, search_seconds=0.05).search(CLAIM, "en")
    assert [note.problem.key for note in evidence.notes] == ["source.no_search"] * 2
