"""The command line. Each command imports its work only when it runs, so that all start fast."""

from typing import Annotated

import typer

from bot.terminal.commands import checking, operating, records
from bot.terminal.commands.shared import t
from bot.terminal.parsing import Command, Program

app = typer.Typer(
    cls=Program,
    help=t("terminal.help.arbiter"),
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("arbiter", version("arbiter-bot"))
        raise typer.Exit


@app.callback()
def _arbiter(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help=t("terminal.option.version"))
    ] = False,
) -> None:
    pass


for _name, _command in (checking.COMMANDS | records.COMMANDS | operating.COMMANDS).items():
    app.command(_name, cls=Command, help=t(f"terminal.help.{_name}"))(_command)
