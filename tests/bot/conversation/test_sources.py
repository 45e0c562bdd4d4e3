"""Links, files, screenshots, voice notes and search, from the message to the card."""

import pytest

from tests.bot.conversation.team import in_both_languages
from tests.engine.evidence.files import docx_of, pdf, saved, with_scan
from tests.fakes.replies.claims import uncheckable_panel
from tests.fakes.web import FakeWeb

CLAIMS = {"en": "Our storage is free for two months", "ru": "Хранение у нас бесплатно два месяца"}
FACTS = {
    "en": "Storage is free for the first 60 days",
    "ru": "Первые 60 дней хранение не оплачивается",
}
CLAIM, FACT = CLAIMS["en"], FACTS["en"]
INVENTED = "never billed for anything"


@pytest.fixture
async def site():
    async with FakeWeb() as fake:
        yield fake


def send(team, text, *files):
    return team.chat.say(text, files=files, language=team.language)


@in_both_languages
async def test_a_link_or_a_file_makes_a_private_claim_checkable(team, site):
    claim, fact = CLAIMS[team.language], FACTS[team.language]
    await team.restart(source_hosts=[site.host])
    uncheckable_panel(team.models, "private")
    assert team.t("card.headline.not_checkable") in (await team.verify(claim)).text
    link = site.page("/terms", "Terms", f"{fact}.", date="2026-11-30")
    for doing, title in (
        (send(team, f"{claim} {link}"), "Terms"),
        (send(team, claim, ("deal.docx", saved(docx_of("1.", f"{fact}.")))), "deal"),
    ):
        card = await team.card(doing)
        assert title in card.text.splitlines()[0]
        assert fact in card.text


@pytest.mark.parametrize(
    "argument",
    [
        f"The contract covers storage. | P1 | The seller is {INVENTED}",
        f'The contract says "the seller is {INVENTED}". | P1 | {FACT}',
        f"В договоре сказано: «the seller is {INVENTED}».",
        f"See [the terms](https://invented.example/terms) on this. | P9 | {INVENTED} at all",
    ],
    ids=["cited", "beside a true one", "uncited", "link"],
)
async def test_an_invented_quote_or_link_reaches_no_card(team, argument):
    reply = f"KIND: fact\nFOR: {argument}\nFOR: Such terms are usual here.\nVERDICT: true"
    team.models.script("argue", lambda _call: reply)
    card = await team.card(send(team, CLAIM, ("deal.txt", FACT.encode())))
    await team.answer(team.press(card, "arguments"), "Such terms are usual")
    everything = repr([team.chat.shown, team.query("SELECT document FROM verdicts")])
    assert INVENTED not in everything
    assert "invented.example" not in everything


async def test_a_private_claim_gets_no_verdict_from_an_invented_quote(team):
    reply = f"KIND: private\nFOR: The contract says so. | P1 | We are {INVENTED}\nVERDICT: true"
    team.models.script("argue", lambda _call: reply)
    await team.card(send(team, CLAIM, ("deal.txt", FACT.encode())))
    assert team.query("SELECT document ->> 'outcome' FROM verdicts") == [("not_checkable",)]


async def test_the_card_shows_what_was_seen_and_heard(team):
    await team.restart(vision_model="eyes", transcription_model="ears")
    team.models.script("transcribe", lambda _call: CLAIM)
    seen = await team.card(send(team, "Clothing costs 19% in commission", ("a.png", b"PNG")))
    assert team.t("card.seen") in seen.text
    assert "The commission on clothing is 19%" in seen.text
    heard = await team.card(send(team, "", ("voice.ogg", b"OggS")))
    assert team.t("card.heard") in heard.text
    assert CLAIM in heard.text
    assert "passages" not in team.asked("argue")[-1].data


async def test_what_was_not_read_is_said_before_the_models_answer(team):
    release = team.hold_models()
    partly = with_scan(pdf([[FACT]]))
    doing = send(team, CLAIM, ("deal.pdf", partly), ("annex.pdf", b"not a pdf"))
    waiting = await team.answer(doing, team.t("source.damaged", name="annex.pdf"), "cancel")
    release.set()
    scanned = team.t("source.partly_scanned", name="deal.pdf", pages=1)
    await team.chat.until(lambda: team.label("right") in waiting.buttons)
    assert scanned[:35] in waiting.text
    assert "annex.pdf" in waiting.text


@pytest.mark.parametrize(
    ("content", "why"),
    [(b"word " * 1_300_000, "million characters"), (b"...", "no text")],
    ids=["too long", "no words"],
)
async def test_a_file_that_would_fail_again_offers_no_retry(team, content, why):
    failed = await team.answer(send(team, CLAIM, ("deal.txt", content)))
    await team.chat.until(lambda: why in failed.text)
    await team.settled()
    assert not failed.buttons
    assert not team.query("SELECT * FROM jobs")


async def test_a_site_that_was_down_can_be_retried(team, site):
    await team.restart(source_hosts=[site.host])
    link = site.serve("/terms", status=503)
    failed = await team.answer(send(team, f"{CLAIM} {link}"), "503", button="retry")
    site.serve("/terms", FACT)
    await team.change(failed, team.press(failed, "retry"), button="right")


async def test_search_sends_nothing_out_until_it_is_switched_on(team, site):
    services = {"searxng_url": site.url, "wikipedia_url": site.url}
    site.articles["Warehousing"] = f"{FACT}."
    uncheckable_panel(team.models, "recent")
    await team.restart(**services)
    assert team.t("card.headline.not_checkable") in (await team.verify(CLAIM)).text
    assert not site.requests
    await team.restart(**services, search=True)
    card = await team.verify(f"{CLAIM} now")
    assert FACT in card.text
    assert "Warehousing" in card.text
    assert {request.path for request in site.requests} == {"/search", "/w/api.php"}


async def test_a_table_feeds_a_calculation_with_its_cells_and_a_total(team):
    table = "Отчёт за март\r\n\r\nТовар;Сумма\r\nХуди;1 890,50\r\nКепка;500\r\nИтого;2 390,50\r\n"
    sheet = "sales = sum(t1_B) | sales\ncap = t1_B5 | the cap\nresult = sales + cap"
    team.models.script("solve", lambda call: sheet if call.data.get("tables") else None)
    files = ("sales.csv", table.encode("cp1251"))
    card = await team.card(send(team, "What is the total of sales with one more cap?", files))
    assert "2,890.5" in card.text
    steps = await team.answer(team.press(card, "steps"), "sales.csv: sum(B4:B5)")
    assert "sales.csv: B5" in steps.text


async def test_a_private_link_is_refused_even_through_a_listed_host(team, site):
    async with FakeWeb() as private:
        await team.restart(source_hosts=[site.host])
        secret = private.serve("/secret", FACT)
        for link in (secret, site.redirect("/away", secret)):
            await team.answer(send(team, f"{CLAIM} {link}"), "private address")
        assert not private.requests
    assert not team.asked("argue")
