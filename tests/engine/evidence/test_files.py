import asyncio

import psutil
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from bot.settings.app import Settings
from bot.sources import open_library
from engine.evidence.document import SourceError
from engine.evidence.kinds import problem_with
from engine.evidence.parser import Parser
from engine.evidence.quotes import cite
from engine.evidence.recent import Recent
from engine.models.base import Reply
from engine.notice import ArbiterError
from engine.request import MAX_FILE_BYTES, File, Request
from locales.translator import LANGUAGES, Translator
from tests.engine.evidence.files import docx_of, pdf, saved, swollen, text_file
from tests.fakes.models import FakeModels, client
from tests.fakes.replies.sources import PICTURE_TEXT

FACT = "Комиссия за продажу одежды составляет 19% от цены."
SCREENSHOT = File(name="screen.png", content=b"\x89PNG\r\n\x1a\n")
VOICE = File(name="voice", content=b"OggS", media_type="audio/ogg")


async def gather(library, *files, vision=None):
    return await library.gather(Request(text="комиссия 19%", files=files), vision)


async def test_every_kind_of_file_gives_a_quotable_passage(library):
    files = [
        text_file("a.txt", FACT, "cp1251"),
        text_file("b.MD", f"# Тарифы\r\n\r\n{FACT}", "utf-16"),
        text_file("c.html", f"<p>{FACT}</p><script>secret()</script>"),
        File(name="d.docx", content=saved(docx_of("Договор", FACT))),
        File(name="e.pdf", content=pdf([["Комиссия за про-", FACT.partition("за про")[2]]])),
        text_file("f.csv", f"Пункт;Текст\n1;{FACT}"),
    ]
    for file in files:
        evidence = await gather(library, file)
        citation = cite(evidence.passages, "P1", FACT)
        assert citation, evidence
        assert (citation.title, citation.quote) == (file.name, FACT)
        assert "secret" not in evidence.passages[0].text


async def test_a_short_page_keeps_its_rows_and_loses_its_menu(library):
    rows = "<tr><th>Category</th><th>Fee</th></tr><tr><td>Clothing</td><td>19%</td></tr>"
    page = f"<nav><a href=/>Home</a></nav><main><p>Our fees.</p><table>{rows}</table></main>"
    (passage,) = (await gather(library, text_file("fees.html", page))).passages
    assert "Clothing | 19%" in passage.text
    assert "Home" not in passage.text


async def test_a_contract_is_read_with_its_tables_and_its_tracked_changes_accepted(library):
    document = docx_of("The fee is ")
    for tag, text in (("del", "<w:delText>5%</w:delText>"), ("ins", "<w:t>7%</w:t>")):
        change = parse_xml(f"<w:{tag} {nsdecls('w')}><w:r>{text}</w:r></w:{tag}>")
        document.paragraphs[0]._p.append(change)
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Storage", "4 ₽"
    evidence = await gather(library, File(name="a.docx", content=saved(document)))
    assert evidence.passages[0].text == "The fee is 7%\n\nStorage | 4 ₽"


async def test_each_unreadable_file_is_named_with_its_cause_and_the_rest_are_read(library):
    cases = {
        "empty.txt": (b"", "empty"),
        "blank.txt": (b" \n", "no_text"),
        "binary.txt": (bytes(range(256)) * 9, "not_text"),
        "app.html": (b"<html><body><script>run()</script></body></html>", "blank_page"),
        "cut.pdf": (pdf([["text"]])[:60], "damaged"),
        "scan.pdf": (pdf([[]]), "scan"),
        "long.pdf": (pdf([[]] * 2001), "too_many_pages"),
        "text.xlsx": (b"a,b", "damaged"),
        "old.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1", "locked_or_old"),
        "swollen.docx": (swollen(saved(docx_of(FACT)), 101), "too_large_unpacked"),
        "huge.txt": (bytes(MAX_FILE_BYTES + 1), "too_large"),
        "books.zip": (b"PK", "unsupported"),
        "screen.png": (b"PNG", "cannot_see"),
        "voice.ogg": (b"Ogg", "cannot_hear"),
    }
    for name, (content, cause) in cases.items():
        evidence = await gather(library, File(name=name, content=content), text_file("a.txt", FACT))
        problem = evidence.notes[0].problem
        assert problem.key == f"source.{cause}"
        assert all(name in Translator(one)(problem.key, **problem.values) for one in LANGUAGES)
        assert [passage.text for passage in evidence.passages] == [FACT]


@pytest.mark.parametrize(
    ("name", "media_type", "size", "key"),
    [
        ("sales.csv", "application/vnd.ms-excel", MAX_FILE_BYTES, None),
        ("snippet", "text/x-python; charset=utf-8", None, None),
        ("photo.JPG", "", 1, None),
        ("sales.xls", "application/vnd.ms-excel", 1, "source.unsupported"),
        ("clip.mp4", "video/mp4", 1, "source.unsupported"),
        ("voice", "audio/ogg", 1, "source.cannot_hear"),
        ("a.pdf", "application/pdf", MAX_FILE_BYTES + 1, "source.too_large"),
    ],
)
def test_some_problems_are_known_before_the_download(name, media_type, size, key):
    problem = problem_with(name, media_type, size, can_see=True, can_hear=False)
    assert (problem and problem.key) == key


async def test_a_screenshot_is_read_by_the_vision_model(library):
    async with FakeModels() as fake:
        evidence = await gather(library, SCREENSHOT, vision=client(fake, "eyes"))
        assert "data:image/png;base64," in str(fake.calls[0].messages)
        fake.script("read_picture", lambda _call: "NO_TEXT")
        blank = await gather(library, SCREENSHOT, vision=client(fake, "eyes"))
    assert (evidence.notes[0].kind, evidence.notes[0].transcript) == ("picture", PICTURE_TEXT)
    assert evidence.passages[0].text == PICTURE_TEXT
    assert (blank.notes[0].problem.key, blank.passages) == ("source.no_text", ())


@pytest.mark.parametrize(
    ("heard", "key"),
    [(FACT, None), (" … ", "source.no_speech"), (ArbiterError("model.x"), "model.x")],
)
async def test_a_voice_note_is_transcribed_or_says_why_not(heard, key):
    class Ears:
        async def complete(self, _call):
            if isinstance(heard, Exception):
                raise heard
            return Reply(heard)

    async with open_library(Settings(), None) as library:
        evidence = await library.gather(Request(text="", files=[VOICE]), None, Ears())
    (note,) = evidence.notes
    assert (note.kind, note.problem and note.problem.key) == ("recording", key)
    assert note.transcript == "".join(p.text for p in evidence.passages) == ("" if key else FACT)


async def test_the_same_bytes_from_another_chat_carry_only_that_chats_name(library):
    await gather(library, text_file("secret supplier.csv", "a,b\nx,1"))
    evidence = await gather(library, text_file("mine.csv", "a,b\nx,1"))
    assert evidence.tables[0].title == "mine.csv"
    assert "secret" not in repr(evidence)


async def test_a_parser_out_of_time_is_killed_and_the_next_file_is_read():
    before = set(psutil.Process().children())
    await Parser().parse("text", b"starts the child")
    (child,) = set(psutil.Process().children()) - before
    with pytest.raises(SourceError, match="too_heavy"):
        await Parser(seconds=0.2).parse("csv", b"a;1,5\n" * 240_000)
    await asyncio.to_thread(child.wait, 30)
    assert (await Parser().parse("text", b"still works")).text == "still works"


async def test_recent_work_is_reused_until_it_is_crowded_out_or_expires():
    made = []

    async def get(recent, key):
        async def make():
            made.append(key)
            return key

        await recent.get(key, make)

    small = Recent(len, capacity=2)
    for key in (b"a", b"b", b"a", b"c", b"a", b"b"):
        await get(small, key)
    brief = Recent(len, capacity=2, seconds=0)
    await get(brief, b"z")
    await asyncio.sleep(0.01)
    await get(brief, b"z")
    assert b"".join(made) == b"abcbzz"
