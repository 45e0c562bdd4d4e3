from pathlib import Path
from typing import get_args

import pytest
from openai.types import audio_model
from openai.types.shared import chat_model

from bot.settings.app import load_settings
from bot.wiring import Seats
from engine.notice import ArbiterError
from locales.translator import Translator

TABLES = """
[model."qwen3:8b"]
url = "http://localhost:11434/v1/"
role = "an accountant"
proxy = ""

[model."acme/large"]
url = "https://router.example/api/v1"
key = "sk-router"
input_price = 1
output_price = 4
concurrency = 5
"""


@pytest.fixture
def configured(monkeypatch):
    def configure(toml="", **environment):
        Path("arbiter.toml").write_text(toml)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return configure


def test_with_nothing_set_the_model_is_local(configured):
    settings = configured()
    assert settings.uses_local_model
    assert (settings.picture_reader, settings.transcriber) == (None, None)


def test_a_key_alone_gives_three_models_and_a_separate_scorer(configured):
    settings = configured(OPENAI_API_KEY=" sk-own\n")
    assert len(settings.members) == 3
    assert settings.scorers[0] not in settings.members
    assert settings.key_of(settings.transcriber) == "sk-own"


def test_the_default_models_are_current_in_the_sdk(configured):
    settings = configured(OPENAI_API_KEY="sk-own")
    for module, listed, names in [
        (chat_model, chat_model.ChatModel, [*settings.scorers, settings.picture_reader]),
        (audio_model, audio_model.AudioModel, [settings.transcriber]),
    ]:
        deprecated = Path(module.__file__).read_text().split("Deprecated values")[1]
        current = [name for name in get_args(listed) if f'"{name}"' not in deprecated]
        assert set(names) <= set(current)


def test_a_key_is_read_from_the_env_file(configured):
    Path(".env").write_text("OPENAI_API_KEY=sk-file\nARBITER_MODELS=a, b,,a\n")
    settings = configured()
    assert (settings.members, settings.key_of("a")) == (("a", "b"), "sk-file")


def test_each_key_goes_only_to_its_own_endpoint(configured):
    settings = configured(TABLES, OPENAI_API_KEY="sk-own", ARBITER_MODELS="a,qwen3:8b,acme/large")
    assert list(map(settings.key_of, settings.members)) == ["sk-own", "", "sk-router"]


def test_tables_alone_make_a_panel_whose_pictures_go_nowhere_else(configured):
    settings = configured(TABLES, OPENAI_API_KEY="sk-own", ARBITER_MODEL_PROXY="http://proxy:3128")
    own, routed = Seats(settings).panel().members
    assert (own.role, own.slots.size, own.price) == ("an accountant", 1, None)
    assert own.client._deadline > routed.client._deadline
    assert (routed.slots.size, routed.price.output) == (5, 4)
    assert list(map(settings.proxy_of, settings.members)) == [None, "http://proxy:3128"]
    assert settings.picture_reader is None


def test_the_fingerprint_follows_the_panel_and_not_the_key(configured):
    first = configured(OPENAI_API_KEY="sk-one", ARBITER_MODELS="a,b").panel_fingerprint()
    assert configured(OPENAI_API_KEY="sk-two").panel_fingerprint() == first
    others = [
        configured('[model.a]\nrole = "a lawyer"').panel_fingerprint(),
        configured(ARBITER_SCORER="c").panel_fingerprint(),
        configured(ARBITER_MODELS="a,c").panel_fingerprint(),
        configured(OPENAI_BASE_URL="http://localhost:8000/v1").panel_fingerprint(),
    ]
    assert len({first, *others}) == 5


@pytest.mark.parametrize(
    ("toml", "environment", "named"),
    [
        ("", {"OPENAI_BASE_URL": "localhost:8000"}, "OPENAI_BASE_URL"),
        ("", {"OPENAI_BASE_URL": "http://host:port/v1"}, "OPENAI_BASE_URL"),
        ("", {"OPENAI_BASE_URL": "http://me:secret@host/v1"}, "OPENAI_BASE_URL"),
        ("", {"OPENAI_BASE_URL": "http://localhost:8000/v1"}, "ARBITER_MODELS"),
        ("", {"OPENAI_API_KEY": "secret ключ"}, "OPENAI_API_KEY"),
        ("", {"ARBITER_MODELS": "llama"}, "OPENAI_BASE_URL"),
        ("", {"ARBITER_MODEL": "llama"}, "ARBITER_MODELS"),
        ("", {"ARBITER_MODEL_PROXY": "socks5://me:secret@host"}, "ARBITER_MODEL_PROXY"),
        ("", {"ARBITER_MODEL_DEADLINE": "0"}, "ARBITER_MODEL_DEADLINE"),
        ("", {"ARBITER_TOKEN_CAP": "many"}, "ARBITER_TOKEN_CAP"),
        ("[model.a]\ninput_price = 1", {}, "output_price"),
        ('[model.a]\napi_key = "secret"', {}, "a.api_key"),
        ('[model.gpt-5.4]\nrole = "a lawyer"', {}, "quotes"),
        ('[[models]]\nname = "a"', {}, "ARBITER_MODELS"),
    ],
)
def test_a_wrong_setting_gets_one_line_without_its_value(configured, toml, environment, named):
    with pytest.raises(ArbiterError) as failure:
        Seats(configured(toml, **environment)).panel()
    line = Translator("en")(failure.value.notice.key, **failure.value.notice.values)
    assert named in line
    assert "secret" not in line
    assert "\n" not in line
