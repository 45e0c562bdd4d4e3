"""Try each model and run the self-check afresh, naming the fix for whatever fails."""

import asyncio
import io
import wave
from collections.abc import AsyncIterator, Callable
from dataclasses import replace

lazy from PIL import Image

from bot.settings.app import Settings
from bot.wiring import open_engine
from engine.cancel import cancel_all
from engine.check import Engine
from engine.models.base import USELESS_REPLY, Call, Memory, Message, ModelError
from engine.models.panel import Seat
from engine.notice import ArbiterError, Notice, notice
from engine.request import File
from engine.selfcheck import SCORING, SOLVING

Finding = tuple[bool, Notice]

_GREETING = Call("doctor", (Message("user", "Reply with the one word OK."),), 20)


async def examine(
    settings: Settings, memory: Memory, announce: Callable[[Notice], None]
) -> AsyncIterator[Finding]:
    try:
        async with open_engine(settings, memory, announce) as engine:
            async for finding in _examine(engine):
                yield finding
    except ArbiterError as error:
        yield False, error.notice


async def _examine(engine: Engine) -> AsyncIterator[Finding]:
    panel = await engine.panel()
    seats = {seat.name: seat for seat in (*panel.members, *panel.scorers)}
    probes = dict(zip(seats, await asyncio.gather(*map(_greet, seats.values())), strict=True))
    for finding in probes.values():
        yield finding
    working = [name for name, (ok, _) in probes.items() if ok]
    exams = [(seat, SCORING) for seat in panel.scorers if seat.name in working][:1]
    exams += [(seat, SOLVING) for seat in panel.members if seat.name in working]
    sittings = [asyncio.create_task(engine.self_check.sit(*exam)) for exam in exams]
    try:
        for sitting in sittings:  # each is told as it ends, since a slow model takes minutes
            result = await sitting
            yield result.passed, result.notices[-1]  # the one that names the fix
    finally:
        await cancel_all(sittings)
    if engine.vision:
        yield await _greet(engine.vision, replace(_GREETING, image=_blank_picture()), "doctor.sees")
    if engine.ears:
        yield await _greet(
            engine.ears, Call("doctor", (), 20, recording=_silence()), "doctor.hears"
        )
    if len(panel.members) == 1:
        yield True, notice("doctor.one_model")
    if not engine.embedder:
        yield True, notice("doctor.no_embeddings")


async def _greet(seat: Seat, call: Call = _GREETING, success: str = "doctor.answers") -> Finding:
    try:
        async with seat.slots.taken_by("doctor"):
            await seat.client.complete(call)
    except ModelError as error:
        if error.cause not in USELESS_REPLY:  # whether it talks sense is for the self-check
            return False, error.notice
    return True, notice(success, model=seat.name, endpoint=seat.client.endpoint.url)


def _blank_picture() -> File:
    content = io.BytesIO()
    Image.new("RGB", (64, 64), "white").save(content, "PNG")
    return File(name="blank.png", content=content.getvalue(), media_type="image/png")


def _silence() -> File:
    content = io.BytesIO()
    with wave.open(content, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(32_000))
    return File(name="silence.wav", content=content.getvalue(), media_type="audio/wav")
