import gzip

import pytest
from yarl import URL

from engine.evidence.addresses import is_listed, is_public
from engine.evidence.document import SourceError
from engine.evidence.web import Web
from engine.notice import ArbiterError
from engine.request import MAX_FILE_BYTES, Request
from tests.engine.evidence.files import pdf
from tests.fakes.web import FakeWeb

FACT = "From March the commission on clothing is 19% of the sale price."


async def opened(library, link):
    return await library.gather(Request(text="", links=[link]), None)


async def problem(library, link):
    evidence = await opened(library, link)
    assert not evidence.passages
    return evidence.notes[0].problem.key


async def test_a_page_in_the_message_gives_its_text_title_link_and_date(library, site):
    site.page("/tariffs", "New tariffs", FACT, date="2026-02-11T09:00:00Z")
    link = site.redirect("/short", "/tariffs")
    evidence = await library.gather(Request(text=f"It is 19% ({link}).", links=[link]), None)
    (passage,) = evidence.passages
    assert FACT in passage.text
    assert "track()" not in passage.text
    assert (passage.title, passage.url, passage.date) == ("New tariffs", link, "2026-02-11")
    assert len(site.requests) == 2


async def test_a_download_is_read_by_its_type_or_else_its_name(library, site):
    named = {"Content-Disposition": 'attachment; filename="terms.pdf"'}
    for link in (
        site.serve("/get", pdf([[FACT]]), "application/octet-stream", headers=named),
        site.page("/view/terms.pdf", "Terms", FACT),
    ):
        assert FACT in (await opened(library, link)).passages[0].text


async def test_a_password_in_a_link_is_not_shown(library, site):
    link = site.serve("/a", FACT).replace("//", "//ann:hunter2@")
    evidence = await opened(library, link)
    assert evidence.passages
    assert "hunter2" not in repr(evidence)


async def test_no_request_reaches_an_unlisted_loopback_server(library, site):
    async with FakeWeb() as inner:
        link = inner.serve("/admin", FACT)
        for host in ("127.0.0.1", "localhost", f"{site.host}@127.0.0.1"):
            spelt = link.replace("127.0.0.1", host)
            assert await problem(library, spelt) == "source.private"
            assert await problem(library, site.redirect("/out", spelt)) == "source.private"
        assert inner.requests == []


async def test_a_link_that_fails_says_why(library, site):
    packed = gzip.compress(bytes(MAX_FILE_BYTES * 2))
    cases = {
        "file:///notes.txt": "bad_link",
        "http://[broken": "bad_link",
        site.redirect("/ftp", f"ftp://{site.host}/a"): "bad_link",
        site.redirect("/loop", "/loop"): "redirects",
        f"{site.url}/missing": "status",
        site.serve("/login", status=403): "closed",
        site.serve("/film", b"x", "video/mp4"): "unsupported",
        site.endless("/endless"): "too_large",
        site.serve("/packed", packed, headers={"Content-Encoding": "gzip"}): "too_large",
        site.serve("/garbled", b"not gzip", headers={"Content-Encoding": "gzip"}): "unreachable",
    }
    for link, cause in cases.items():
        assert await problem(library, link) == f"source.{cause}", link


async def test_a_silent_site_is_given_up_on(site):
    web = Web([site.host], seconds=0.05)
    with pytest.raises(SourceError, match="no_answer"):
        await web.download(site.silent("/slow"))
    await web.close()


async def test_links_in_the_text_count_towards_the_limit(library, site):
    text = " ".join(f"{site.url}/{number}" for number in range(11))
    with pytest.raises(ArbiterError, match="too_many_sources"):
        await library.gather(Request(text=text), None)
    assert site.requests == []


def test_only_public_addresses_are_public():
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.192 "
        "224.0.0.1 255.255.255.255 168.63.129.16 ::1 :: fe80::1%eth0 fd00::1 fec0::1 ff0e::1 "
        "::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2130706433 name.example"
    )
    assert not list(filter(is_public, private.split()))
    assert all(map(is_public, ["93.184.216.34", "2606:4700::1111", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize(
    ("link", "listed"),
    [
        ("http://WIKI.example:8080/a", True),
        ("https://docs.example", True),
        ("http://docs.example", False),
        ("http://wiki.example.other.example", False),
        ("http://wiki.example@other.example", False),
    ],
)
def test_a_listed_host_is_matched_whole(link, listed):
    assert is_listed(URL(link), ["Wiki.example", "docs.example:443"]) is listed
