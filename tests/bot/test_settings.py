"""Settings as people type and save them."""

from pathlib import Path

import pytest

from bot.settings.app import load_settings
from engine.notice import ArbiterError
from locales.translator import Translator


@pytest.fixture
def given(monkeypatch):
    def load(place, content):
        if place.isupper():
            monkeypatch.setenv(place, content)
        else:
            Path(place).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings()

    return load


@pytest.mark.parametrize(
    ("place", "content"),
    [
        ("ARBITER_PROFILE", " Quick "),
        ("arbiter.toml", '\ufeffprofile = "quick"\r\n'),
        (".env", '\ufeffexport ARBITER_PROFILE = "quick" # faster\r\nPOSTGRES_PASSWORD\r\nA=1'),
    ],
)
def test_a_value_is_read_however_it_was_saved(given, place, content):
    assert given(place, content).profile == "quick"


@pytest.mark.parametrize(
    ("place", "content"),
    [
        ("ARBITER_ALLOW", "telegram:1,telegram:-2,slack:U3"),
        ("ARBITER_ALLOW", "Telegram: 1, -2; slack: u3,"),
        ("ARBITER_ALLOW", "1 telegram:-2 slack:U3"),
        ("arbiter.toml", 'allow = [1, -2, "slack:U3"]'),
    ],
)
def test_who_is_allowed(given, place, content):
    assert given(place, content).allow == ("telegram:1", "telegram:-2", "slack:U3")


@pytest.mark.parametrize("typed", ["~/kept", "$HOME/kept", "kept"])
def test_the_data_folder_is_where_a_shell_would_put_it(given, monkeypatch, tmp_path, typed):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert given("ARBITER_DATA_DIR", typed).data_dir == tmp_path / "kept"


@pytest.mark.parametrize("name", ["ARBITER_SERVICE_HOST", "ARBITER_SERVICE_PORT", "ARBITER_PORT"])
def test_variables_that_kubernetes_sets_are_no_mistake(given, name):
    usual = load_settings()
    assert given(name, "tcp://arbiter:80") == usual


@pytest.mark.parametrize(
    ("place", "content", "words"),
    [
        ("ARBITER_PROFILE", "secret", "quick, standard, deep, paper"),
        ("ARBITER_THRESHOLD", "0,6", "0.6"),
        ("ARBITER_DEPTH", "3", "2."),
        ("ARBITER_SEARCH", "да", "true"),
        ("ARBITER_ALLOW", "@secret", "telegram:123"),
        ("ARBITER_ALLOW", "telegram:-100 123 456", "telegram:123"),
        ("ARBITER_MODELS", "a b c", "a,b,c"),
        ("ARBITER_TELEGRAM_API_URL", "http://[secret", "https://"),
        ("ARBITER_DATA_DIR", "~secret/data", "ARBITER_DATA_DIR"),
        ("ARBITER_TELEGRAM_BOT_TOKEN", "secret", "ARBITER_TELEGRAM_TOKEN?"),
        (".env", "ARBITER_DAILY_TOTL=5", "ARBITER_DAILY_TOTAL?"),
        (".env", "ARBITER_OPENAI_API_KEY=secret", " OPENAI_API_KEY?"),
        (".env", "ARBITER_COLOUR=red", ".env"),
        (".env", "A=1\n\n\nOPENAI_API_KEY: secret", " 4 "),
        (".env", 'OPENAI_API_KEY="secret\n', " 1 "),
        (".env", "ARBITER_QUEUE_URL:postgresql://me:secret@host?ssl=1", " 1 "),
        (".env", "A=1".encode("utf-16"), "UTF-8"),
        ("arbiter.toml", 'context = "Мы продаём"'.encode("cp1251"), "UTF-8"),
        ("arbiter.toml", 'modles = ["a"]', " models?"),
        ("arbiter.toml", 'ARBITER_PROFILE = "quick"', " profile?"),
        ("arbiter.toml", '[model.a]\nurl = "secret"', '[model."a"] url'),
    ],
    ids=ascii,
)
def test_a_mistake_is_named_in_either_language_without_its_value(given, place, content, words):
    with pytest.raises(ArbiterError) as failure:
        given(place, content)
    notice = failure.value.notice
    assert notice.key != "settings.invalid"  # whose reason is in English only
    for language in ("en", "ru"):
        line = Translator(language)(notice.key, **notice.values)
        assert words in line
        assert "secret" not in line.lower()
