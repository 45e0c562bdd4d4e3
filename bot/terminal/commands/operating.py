"""Commands that set the bot up and run it."""

from typing import Annotated

from typer import Context, Option

from bot.terminal.commands.shared import Commands, t


def serve(context: Context) -> None:
    from bot.terminal.service import run_service

    run_service(context.obj, is_worker=context.info_name == "worker")


def invite(context: Context) -> None:
    from bot.terminal.invite import invite_owner

    invite_owner(context.obj)


def manifest(
    context: Context,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help=t("terminal.option.url"))
    ] = None,
) -> None:
    from bot.settings.app import load_settings
    from bot.slack.manifest import manifest

    screen = context.obj
    screen.emit(manifest(load_settings(), url, screen.t.language), indent=2)


def doctor(context: Context) -> None:
    from bot.terminal.doctor import diagnose

    diagnose(context.obj)


COMMANDS: Commands = {
    "serve": serve,
    "worker": serve,
    "invite": invite,
    "manifest": manifest,
    "doctor": doctor,
}
