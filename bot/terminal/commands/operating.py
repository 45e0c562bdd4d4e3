"""Commands that set the bot up and run it."""

from typing import Annotated

from typer import Context, Option

from bot.terminal.commands.shared import Commands, t
lazy from bot.settings.app import load_settings
lazy from bot.slack.manifest import manifest as slack_manifest
lazy from bot.terminal.doctor import diagnose
lazy from bot.terminal.invite import invite_owner
lazy from bot.terminal.service import run_service


def serve(context: Context) -> None:
    run_service(context.obj, is_worker=context.info_name == "worker")


def invite(context: Context) -> None:
    invite_owner(context.obj)


def manifest(
    context: Context,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help=t("terminal.option.url"))
    ] = None,
) -> None:
    screen = context.obj
    screen.emit(slack_manifest(load_settings(), url, screen.t.language), indent=2)


def doctor(context: Context) -> None:
    diagnose(context.obj)


COMMANDS: Commands = {
    "serve": serve,
    "worker": serve,
    "invite": invite,
    "manifest": manifest,
    "doctor": doctor,
}
