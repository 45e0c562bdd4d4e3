"""The `arbiter` program: whatever a person can mend ends as one line and an exit code."""

import gc
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper
from typing import NoReturn

import typer

from bot.lean_import import import_without
from bot.terminal.parsing import usage_problem
from bot.terminal.screen import Screen
lazy from bot.terminal.commands import program  # reads a catalogue, so `main` must come first
lazy from engine.notice import ArbiterError

FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def main() -> NoReturn:
    # Start-up is mostly imports: spare them a search for plugins and garbage collections.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.set_threshold(300_000)
    if "TZ" not in os.environ:  # without pytz, Babel fails on a zone like "Europe"
        import_without("babel.dates", "pytz")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on small matrices its threads only spin
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    logging.getLogger().addHandler(logging.NullHandler())  # or libraries print their warnings
    code = run(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
    # An orderly exit waits for other threads, and crashes one that is still loading a model.
    os._exit(code)


def run(arguments: Sequence[str]) -> int:
    screen, words = Screen(), list(arguments) or ["--help"]
    try:
        command = typer.main.get_command(program(words[0]))
        with command.make_context("arbiter", words, obj=screen) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except typer.TyperException as error:
        screen.note(usage_problem(error, screen.t))
        return MISUSED
    except OSError as error:
        screen.note(screen.t("terminal.system_error", reason=error))
        return FAILED
    except ArbiterError as error:
        screen.announce(error.notice)
        return FAILED
    return 0
