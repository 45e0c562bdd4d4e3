"""Tell options from text that only starts with a dash, and word what was typed wrongly."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from locales.translator import Translator

_OPTION = re.compile(r"-[A-Za-z]|(--[A-Za-z][A-Za-z-]*)(?:=.*)?", re.DOTALL)
_ID = re.compile(r"[#№]?([0-9]{1,30})")


class MisuseError(typer.TyperException):
    """A wrong command line. `message` is its catalogue key."""

    def __init__(self, key: str, /, **values: str) -> None:
        super().__init__(key)
        self.values = values


class Program(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands:
            raise _unknown(args[0], self.commands, "arbiter")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args[0].startswith("-") and args[0] not in (options := _options(self, ctx)):
            raise _unknown(args[0], options, "arbiter")
        return super().parse_args(ctx, args)


class Command(TyperCommand):
    """Takes "-5 is less than 3" and "- first point" as text, wherever they stand."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = _options(self, ctx)
        options: list[str] = []
        words: list[str] = []
        rest = iter(args)
        for word in rest:
            if word == "--":
                words += rest
            elif not (found := _OPTION.fullmatch(word)):
                words.append(word)
            elif (name := found[1] or word) not in known:
                raise _unknown(name, known, ctx.command_path)
            elif known[name].is_flag or name != word:
                options.append(word)
            elif (value := next(rest, None)) is None or value in known:
                raise MisuseError("terminal.usage.no_value", name=name)
            else:
                options += (name, value)
        return super().parse_args(ctx, [*options, "--", *words])


def choice[T: str](name: str, value: str | None, allowed: Sequence[T]) -> T | None:
    if value is None:
        return None
    for each in allowed:
        if each == value.strip().lower().replace("-", "_"):
            return each
    raise MisuseError("terminal.usage.choice", name=name, allowed=", ".join(allowed))


def verdict_id(typed: str) -> int:
    if not (found := _ID.fullmatch(typed.strip())):
        raise MisuseError("terminal.usage.id", value=typed[:40])
    return int(found[1])


def usage_problem(error: typer.TyperException, t: Translator) -> str:
    if isinstance(error, MisuseError):
        return t(error.message, **error.values)
    if isinstance(error, typer.BadParameter) and error.param and not error.message:
        return t("terminal.usage.missing", name=error.param.metavar or error.param.name)
    return t("terminal.usage.other", reason=error.format_message())


def _options(command: TyperCommand | TyperGroup, context: Any) -> dict[str, TyperOption]:
    options = (each for each in command.get_params(context) if isinstance(each, TyperOption))
    return {name: option for option in options for name in option.opts}


def _unknown(typed: str, known: Iterable[str], command: str) -> MisuseError:
    if close := get_close_matches(typed[:40], list(known), 1, cutoff=0.7):
        return MisuseError("terminal.usage.misspelt", name=typed[:40], meant=close[0])
    return MisuseError("terminal.usage.unknown", name=typed[:40], command=command)
