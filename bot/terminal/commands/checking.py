"""Commands that reach a verdict."""

from typing import Annotated

from typer import Argument, Context, Option

from bot.terminal.commands.shared import AsJson, Commands, Details, Id, Profile, t
lazy from bot.terminal import revise
lazy from bot.terminal.dry_run import show_reading
lazy from bot.terminal.evaluate import evaluate_file
lazy from bot.terminal.inputs import profile_named, read_request
lazy from bot.terminal.results import Form
lazy from bot.terminal.verify import verify as run_check
lazy from bot.terminal.weigh import weigh_file

Reply = Annotated[list[str] | None, Argument(metavar="TEXT", help=t("terminal.option.reply"))]
Lines = Annotated[str, Argument(metavar="FILE", help=t("terminal.option.lines"))]


def verify(
    context: Context,
    words: Annotated[
        list[str] | None, Argument(metavar="TEXT", help=t("terminal.option.text"))
    ] = None,
    answer: Annotated[
        list[str] | None, Option(metavar="TEXT", help=t("terminal.option.answer"))
    ] = None,
    source: Annotated[
        list[str] | None, Option(metavar="FILE|URL", help=t("terminal.option.source"))
    ] = None,
    profile: Profile = None,
    as_json: AsJson = False,
    details: Details = False,
    dry_run: Annotated[bool, Option("--dry-run", help=t("terminal.option.dry_run"))] = False,
) -> None:
    screen, named = context.obj, profile_named(profile)
    as_calculation = context.info_name == "calc"
    request = read_request(screen, words or [], answer or [], source or [], as_calculation)
    if dry_run:
        show_reading(screen, request, as_json)
    else:
        run_check(screen, request, named, Form(as_json, details))


def weigh(context: Context, file: Lines, as_json: AsJson = False, details: Details = False) -> None:
    weigh_file(context.obj, file, Form(as_json, details))


def contest(
    context: Context,
    id_: Id,
    words: Reply = None,
    strike: Annotated[
        list[str] | None, Option(metavar="N", help=t("terminal.option.strike"))
    ] = None,
    weight: Annotated[
        list[str] | None, Option(metavar="N=0.3", help=t("terminal.option.weight"))
    ] = None,
    for_: Annotated[
        list[str] | None, Option("--for", metavar="TEXT", help=t("terminal.option.for"))
    ] = None,
    against: Annotated[
        list[str] | None, Option(metavar="TEXT", help=t("terminal.option.against"))
    ] = None,
    under: Annotated[str | None, Option(metavar="N", help=t("terminal.option.under"))] = None,
    claim: Annotated[int | None, Option(metavar="N", help=t("terminal.option.claim"))] = None,
    as_json: AsJson = False,
    details: Details = False,
) -> None:
    edits = revise.edits(strike or [], weight or [], for_ or [], against or [], under, claim)
    revise.contest(context.obj, id_, words or [], edits, Form(as_json, details))


def whatif(
    context: Context,
    id_: Id,
    words: Annotated[list[str], Argument(metavar="NAME=VALUE", help=t("terminal.option.change"))],
    as_json: AsJson = False,
    details: Details = False,
) -> None:
    revise.what_if(context.obj, id_, words, Form(as_json, details))


def evaluate(
    context: Context,
    file: Annotated[str, Argument(metavar="FILE", help=t("terminal.option.labelled"))],
    profile: Profile = None,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help=t("terminal.option.first"))
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help=t("terminal.option.fresh"))] = False,
    as_json: AsJson = False,
) -> None:
    evaluate_file(context.obj, file, profile_named(profile), limit, fresh=fresh, as_json=as_json)


COMMANDS: Commands = {
    "verify": verify,
    "calc": verify,
    "contest": contest,
    "whatif": whatif,
    "weigh": weigh,
    "eval": evaluate,
}
