import pytest

from tests.engine.engines import CLAIM


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["verify"], "nothing to check"),
        (["verify", ""], "nothing to check"),
        (["verify", " ?! "], "nothing to check"),
        (["verify", "-"], "nothing to check"),
        (["verify", "word " * 3000], "limit is 12000"),
        (["verify", "слово " * 3000, "--dry-run"], "Сократите"),
        (["verify", "bad \udcff byte"], "not UTF-8"),
        (["verify", CLAIM, "--source", "gone.pdf"], "no file gone.pdf"),
        (["verify", "Земля круглая", "--source", "gone.pdf"], "Файла gone.pdf нет"),
        (["verify", CLAIM, "--source", "."], "cannot be read"),
        (["verify", CLAIM, "--profile", "fast"], "quick, standard, deep, paper"),
        (["verify", CLAIM, "--jsno"], "Did you mean --json?"),
        (["verify", CLAIM, "--answer"], "--answer needs a value"),
        (["verify", CLAIM, "--answer", "--json"], "--answer needs a value"),
        (["verfy", CLAIM], "Did you mean verify?"),
        (["--loud"], "arbiter --help"),
        (["--"], "arbiter --help"),
        (["show"], "ID is missing"),
        (["show", "last"], "not a verdict's number"),
        (["show", "9" * 25], "There is no verdict"),
        (["history", "--limit", "0"], "--limit"),
        (["history", "--outcome", "maybe"], "leans_true"),
        (["export", "all"], "all"),
        (["weigh", "gone.jsonl"], "no file gone.jsonl"),
        (["backup", "copy.db"], "ARBITER_DATA_DIR"),
        (["manifest", "--url", "example.org"], "https://"),
    ],
    ids=lambda value: ascii(value)[:40],
)
async def test_a_mistake_is_one_line_and_costs_nothing(arbiter, models, arguments, words):
    assert words in (await arbiter(*arguments)).complaint
    assert not models.calls


@pytest.mark.parametrize(
    ("piped", "words"),
    [
        (bytes(range(256)), "stdin"),
        (b"word " * 300_000, "over the limit"),
    ],
    ids=["binary", "huge"],
)
async def test_piped_bytes_that_are_not_text(arbiter, piped, words):
    assert words in (await arbiter("verify", "-", stdin=piped)).complaint


@pytest.mark.parametrize("command", [["verify", CLAIM], ["history"], ["doctor"], ["invite"]])
async def test_a_wrong_setting_is_named(arbiter, monkeypatch, command):
    monkeypatch.setenv("ARBITER_MERGE", "blend")
    assert "ARBITER_MERGE" in (await arbiter(*command)).complaint


async def test_a_broken_settings_file_is_named(arbiter, tmp_path):
    (tmp_path / "arbiter.toml").write_text("models = [")
    assert "arbiter.toml" in (await arbiter("verify", CLAIM)).complaint


async def test_the_request_chooses_the_language_and_else_the_locale(arbiter, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ru_RU")
    assert "Вердикта №7 нет" in (await arbiter("show", 7)).complaint
    assert "no file" in (await arbiter("verify", CLAIM, "--source", "gone.txt")).complaint
