"""Commands over the stored verdicts."""

from typing import Annotated

from typer import Argument, Context, Option

from bot.lean_import import import_without
from bot.terminal.commands.shared import AsJson, Commands, Details, Id, t
lazy from bot.terminal.history import export_verdicts, list_verdicts, query
lazy from bot.terminal.results import Form
lazy from bot.terminal.show import show_verdict
lazy from bot.terminal.upkeep import copy_history, delete_verdict


def history(
    context: Context,
    words: Annotated[
        list[str] | None, Argument(metavar="WORDS", help=t("terminal.option.words"))
    ] = None,
    kind: Annotated[str | None, Option(metavar="NAME", help=t("terminal.option.kind"))] = None,
    outcome: Annotated[
        str | None, Option(metavar="NAME", help=t("terminal.option.outcome"))
    ] = None,
    limit: Annotated[
        int, Option(min=1, max=1_000_000, metavar="N", help=t("terminal.option.newest"))
    ] = 20,
    as_json: AsJson = False,
) -> None:
    import_without("asyncio", "ssl")  # the settings bring asyncio, and a listing calls no server
    import_without("sqlite_utils", "numpy")  # which it imports only to name its types
    list_verdicts(context.obj, query(words or [], kind, outcome), limit, as_json)


def show(
    context: Context,
    id_: Id,
    as_json: AsJson = False,
    details: Details = False,
    picture: Annotated[
        str | None, Option(metavar="FILE", help=t("terminal.option.picture"))
    ] = None,
    report: Annotated[str | None, Option(metavar="FILE", help=t("terminal.option.report"))] = None,
) -> None:
    show_verdict(context.obj, id_, Form(as_json, details), picture, report)


def export(
    context: Context,
    as_csv: Annotated[bool, Option("--csv", help=t("terminal.option.csv"))] = False,
    _as_json: Annotated[bool, Option("--json", hidden=True)] = False,
) -> None:
    export_verdicts(context.obj, as_csv)


def delete(context: Context, id_: Id) -> None:
    delete_verdict(context.obj, id_)


def backup(
    context: Context,
    file: Annotated[str, Argument(metavar="FILE", help=t("terminal.option.copy"))],
) -> None:
    copy_history(context.obj, file)


COMMANDS: Commands = {each.__name__: each for each in (history, show, export, delete, backup)}
