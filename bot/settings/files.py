"""Read arbiter.toml and .env, and refuse what would otherwise be passed over in silence."""

import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Any
lazy import tomllib

from dotenv.parser import parse_stream

from engine.notice import ArbiterError

TOML_FILE, ENV_FILE = "arbiter.toml", ".env"
ENCODING = "utf-8-sig"
PREFIX = "ARBITER_"


def variable(field: str) -> str:
    """A setting's name in the environment."""
    name = field.upper()
    return name if name.startswith("OPENAI_") else PREFIX + name


def read_toml() -> dict[str, Any]:
    if not (text := _text(TOML_FILE)):
        return {}
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ArbiterError("settings.bad_toml", file=TOML_FILE, reason=str(error)) from None


def refuse_unknown_names(fields: Collection[str]) -> None:
    for name in read_toml():
        if name.lower() not in fields:
            raise _unknown(name, _nearest(name, fields, 0.7), TOML_FILE)
    known = set(map(variable, fields))
    for name in sorted(_names_in_env_file() - known):
        if name.startswith(PREFIX):
            meant = _nearest(name, fields, 0.7)
            raise _unknown(name, meant and variable(meant), ENV_FILE)
    # Others write to the environment too: Kubernetes would set ARBITER_SERVICE_HOST.
    for name in sorted(os.environ.keys() - known):
        if name.startswith(PREFIX) and (meant := _nearest(name, fields, 0.8)):
            raise ArbiterError("settings.misspelt", name=name, meant=variable(meant))


def _names_in_env_file() -> set[str]:
    names = set()
    for entry in parse_stream(StringIO(_text(ENV_FILE))):
        if entry.error or (entry.key and not re.fullmatch(r"[\w.]+", entry.key)):
            blank = entry.original.string.removesuffix(entry.original.string.lstrip())
            line = entry.original.line + blank.count("\n")
            raise ArbiterError("settings.bad_line", file=ENV_FILE, line=line)
        if entry.key:
            names.add(entry.key.upper())
    return names


def _text(file: str) -> str:
    try:
        return Path(file).read_text(ENCODING) if Path(file).is_file() else ""
    except UnicodeDecodeError:
        raise ArbiterError("settings.not_utf8", file=file) from None


def _nearest(name: str, fields: Collection[str], likeness: float) -> str:
    bare = name.upper().removeprefix(PREFIX).lower()
    return "".join(get_close_matches(bare, fields, 1, likeness))


def _unknown(name: str, meant: str, file: str) -> ArbiterError:
    if meant:
        return ArbiterError("settings.misspelt", name=f"{name} ({file})", meant=meant)
    return ArbiterError("settings.unknown", name=name, file=file)
