"""The command line. Each command imports its work only when it runs, so that all start fast."""

from typing import Annotated
lazy from importlib.metadata import version

import typer

from bot.terminal.commands import checking, operating, records
from bot.terminal.commands.shared import t
from bot.terminal.parsing import Command, Program

_COMMANDS = checking.COMMANDS | records.COMMANDS | operating.COMMANDS


def _print_version(wanted: bool) -> None:
    if wanted:
        print("arbiter", version("arbiter-bot"))
        raise typer.Exit


def _arbiter(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help=t("terminal.option.version"))
    ] = False,
) -> None:
    pass


def program(first_word: str) -> typer.Typer:
    """With only the command that was named; help and a misspelt name need them all."""
    app = typer.Typer(
        cls=Program,
        callback=_arbiter,
        help=t("terminal.help.arbiter"),
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        app.command(name, cls=Command, help=t(f"terminal.help.{name}"))(_COMMANDS[name])
    return app
