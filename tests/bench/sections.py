"""The benchmark's sections, and what each is given."""

import asyncio
import inspect
import pkgutil
from pathlib import Path
from typing import NamedTuple

USUAL = {
    "round-trips": "round_trips:section",
    "profiles": "profiles:section",
    "instant": "load:instant",
    "first-reply": "load:first_reply",
    "history": "history:section",
    "memory": "load:memory",
    "peers": "load:peers",
    "features": "features:section",
    "weigh": "weigh:section",
    "limits": "reading:limits",
    "picking": "passages:timing",
    "early-stop": "early_stop:section",
}
ON_REQUEST = {
    "firmness": "firmness:section",
    "meshing": "meshing:section",
    "reading": "reading:accuracy",
    "passages": "passages:accuracy",
}
SECTIONS = USUAL | ON_REQUEST
NEED_DATA = {"profiles", "early-stop", "firmness", "reading"}
NEED_EMBEDDINGS = {"picking", "meshing", "passages"}


class Flags(NamedTuple):
    data: Path | None
    lean: Path | None
    scale: float


def rows_of(name, flags):
    rows = pkgutil.resolve_name(f"tests.bench.{SECTIONS[name]}")(flags)

    async def collected():
        return [row async for row in rows]

    return asyncio.run(collected()) if inspect.isasyncgen(rows) else list(rows)
