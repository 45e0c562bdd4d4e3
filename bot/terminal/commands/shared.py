"""Parameters that several commands take."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

from bot.terminal.screen import system_translator

t = system_translator()

Commands = dict[str, Callable[..., None]]

AsJson = Annotated[bool, Option("--json", help=t("terminal.option.json"))]
Details = Annotated[bool, Option("--details", help=t("terminal.option.details"))]
Id = Annotated[str, Argument(metavar="ID", help=t("terminal.option.id"))]
Profile = Annotated[str | None, Option(metavar="NAME", help=t("terminal.option.profile"))]
