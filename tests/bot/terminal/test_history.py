import csv
import io
import shutil
import sqlite3
from contextlib import closing

import pytest

from storage import history
from storage.database import HISTORY_FILE, open_history
from tests.engine.truemad.cases import CASES, cents
from tests.storage.test_database import add_later_migration
from tests.verdicts import calculation, claim

GROUP = "telegram:-100"


@pytest.fixture
async def stored(tmp_path):
    """Verdict 1 is a chat's claim, and verdict 2 the terminal's calculation."""
    async with open_history(tmp_path / "data") as store:
        await store.write(history.save, GROUP, "someone", claim("ru", text="Ёжики любят яблоки"))
        await store.write(history.save, "terminal", "terminal", calculation())
        yield store


@pytest.fixture
def no_engine(monkeypatch):
    monkeypatch.delattr("bot.terminal.panel.open_engine")


def ids(ended):
    return [each["id"] for each in ended.lines]


async def test_history_lists_searches_and_filters_every_chat(arbiter, stored):
    assert [line[:2] for line in (await arbiter("history")).out.splitlines()] == ["2.", "1."]
    assert ids(await arbiter("history", "ежик", "яблоко", "--json")) == [1]
    assert ids(await arbiter("history", "--kind", "calculation", "--json")) == [2]
    assert ids(await arbiter("history", "--outcome", claim().outcome, "--json")) == [1]
    assert ids(await arbiter("history", '-"( OR *', "--json")) == []
    cut = await arbiter("history", "--limit", 1, "--json")
    assert (ids(cut), "--limit" in cut.err) == ([2], True)


@pytest.mark.parametrize("folder", ["stopped", "crashed"])
async def test_history_leaves_a_later_releases_file_alone(arbiter, tmp_path, monkeypatch, folder):
    async with open_history(tmp_path / "stopped") as store:
        await store.write(add_later_migration)
        shutil.copytree(tmp_path / "stopped", tmp_path / "crashed")
    before = (tmp_path / folder / HISTORY_FILE).read_bytes()
    monkeypatch.setenv("ARBITER_DATA_DIR", str(tmp_path / folder))
    assert "newer Arbiter" in (await arbiter("history")).complaint
    assert (tmp_path / folder / HISTORY_FILE).read_bytes() == before


async def test_history_migrates_an_earlier_releases_file(arbiter, stored):
    await stored.write(lambda db: db.execute("DROP TABLE leftovers"))
    await stored.write(lambda db: db.execute("DELETE FROM _sqlite_migrations WHERE id = 2"))
    assert ids(await arbiter("history", "--json")) == [2, 1]
    assert "leftovers" in await stored.read(lambda db: db.table_names())


async def test_history_names_a_damaged_file(arbiter, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / HISTORY_FILE).write_text("not a database " * 100)
    assert "is damaged" in (await arbiter("history")).complaint


async def test_export_gives_every_verdict_with_one_header(arbiter, stored):
    for _ in range(120):
        await stored.write(history.save, GROUP, "someone", claim(text="=SUM(A1)"))
    lines = (await arbiter("export")).lines
    assert [each["id"] for each in lines] == list(range(1, 123))
    assert [each["chat"] for each in lines[:2]] == [GROUP, "terminal"]
    _, *rows = csv.reader(io.StringIO((await arbiter("export", "--csv")).out))
    assert [row[0] for row in rows] == [str(each["id"]) for each in lines]
    assert "'=SUM(A1)" in rows[-1]


async def test_show_writes_the_picture_and_the_report(arbiter, stored, tmp_path):
    ended = await arbiter("show", "#1", "--picture", "tree.png", "--report", "page.html", "--json")
    assert ended.json["chat"] == GROUP
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert "Ёжики любят яблоки" in (tmp_path / "page.html").read_text("utf-8")
    assert "nowhere" in (await arbiter("show", 2, "--report", "nowhere/page.html")).complaint


async def test_delete_takes_revisions_and_leaves_no_text_on_disk(arbiter, stored, tmp_path):
    await arbiter("contest", 1, "--strike", 1)
    assert "1 revision" in (await arbiter("delete", 1)).out
    assert ids(await arbiter("export")) == [2]
    assert not any("Ёжики".encode() in path.read_bytes() for path in tmp_path.glob("data/*"))


async def test_backup_copies_an_open_database_and_overwrites_nothing(arbiter, stored, tmp_path):
    assert (await arbiter("backup", "copy.db")).code == 0
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM verdicts").fetchone() == (2,)
    assert "already exists" in (await arbiter("backup", "copy.db")).complaint


async def test_edits_make_one_revision_outside_the_chat(arbiter, stored, no_engine):
    old = (await arbiter("show", 1, "--json")).json
    new = (await arbiter("contest", 1, "--strike", "#1", "--weight", "2=0,3", "--json")).json
    revision = new["revision"]
    assert (new["id"], revision["of"], revision["outcome_before"]) == (3, 1, old["outcome"])
    changes = [(each["action"], each["subject"], each["after"]) for each in revision["changes"]]
    assert changes == [("reweighed", "2", "0.3"), ("struck", "1", None)]
    assert new["strength"] != old["strength"]
    assert (await arbiter("show", 1, "--json")).json == old
    assert [each.id for each in await stored.read(history.page, GROUP, history.Query(), 9)] == [1]


async def test_a_plain_objection_needs_no_engine(arbiter, stored, no_engine):
    new = (await arbiter("contest", 1, "strike", "#1", "and", "#2", "--json")).json
    assert {"1", "2"} <= set(new["struck"])


async def test_a_new_argument_is_scored_and_marked(arbiter, models, stored):
    reason = "Hedgehogs eat insects instead"
    for asked, parent in ((["--against", reason, "--under", 2], "2"), ([reason], None)):
        new = (await arbiter("contest", 1, *asked, "--json")).json
        (added,) = [each for each in new["arguments"] if each["person"] == "terminal"]
        assert (added["text"], added["stance"], added["parent"]) == (reason, "against", parent)
        assert added["score"] == 0.8
        assert new["usage"]["calls"] >= 1


async def test_a_scorer_that_fails_the_self_check_cannot_revise_firmly(arbiter, models, stored):
    models.script("estimate", lambda _call: "certain")
    new = (await arbiter("contest", 1, "--for", "Everyone has seen it", "--json")).json
    assert new["outcome"] == "unreliable"


async def test_whatif_recomputes_with_no_engine(arbiter, monkeypatch):
    case = CASES["hoodie"]
    await arbiter("verify", case["text"])
    monkeypatch.delattr("bot.terminal.panel.open_engine")
    for change in ("returns=35", case["follow_up"]["text"]):
        new = (await arbiter("whatif", 1, change, "--json")).json
        assert cents(new["value"]) == case["follow_up"]["right"]
    card = (await arbiter("whatif", 1, "returns=35", "price=2000")).out
    assert "713,41" in card
    assert "748,46" in card
    assert "tax_rate" in (await arbiter("whatif", 1, "vat=20")).complaint


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["contest", 1], "--strike"),
        (["contest", 1, "no", "--strike", 1], "--strike"),
        (["contest", 1, "--strike", 99], "99"),
        (["contest", 1, "--weight", "2"], "2=0.3"),
        (["contest", 1, "--weight", "2=nan"], "от 0 до 1"),
        (["contest", 1, "--strike", 1, "--under", 2], "--for"),
        (["contest", 2, "--strike", 1], "arbiter whatif"),
        (["whatif", 1, "price=1"], "arbiter contest"),
    ],
)
async def test_a_wrong_edit_stores_nothing(arbiter, stored, no_engine, arguments, words):
    assert words in (await arbiter(*arguments)).complaint
    assert ids(await arbiter("export")) == [1, 2]
