"""Decide what a person's words are: a question, a reply to a card or to a prompt, or talk."""

import re
from datetime import UTC, datetime, timedelta

from bot.chat.commands import asking, settings
from bot.chat.commands.help import explain
from bot.chat.commands.verdicts import invite_contest
from bot.chat.events import Message
from bot.chat.small_talk import is_greeting, is_small_talk
from bot.chat.ticket import Question
from bot.chat.turn import Turn
from engine.evidence.links import links_in, without_links
from engine.intake.numbers import find_numbers
from engine.marge.contest import MAX_ARGUMENT
from engine.marge.objection import read_plain
from engine.request import Request, enforce_limits
from engine.truemad.named_changes import by_name
from engine.verdict import Verdict
from storage import chats, history

_STILL_ON_SCREEN = timedelta(hours=1)
_FEWEST_WORDS = 3  # of a question that stands by itself
_FEWEST_NUMBERS = 3  # of a calculation that does
_MOST_POINTING_WORDS = 4  # that only introduce a source: "here is the tariff"
_NAMES_AN_ARGUMENT = re.compile(r"[#№] ?\d")


async def on_words(turn: Turn, message: Message) -> None:
    bare = not (message.command or message.quoted or message.forwarded or _has_source(message))
    if bare and is_small_talk(message.text):
        if message.addressed and is_greeting(message.text):
            await explain(turn, message)
    elif message.replies_to and not _may_ask(message):
        async with turn.services.checks.replies.turn(turn.place.chat, message.replies_to):
            await _route(turn, message)
    else:
        await _route(turn, message)


async def _route(turn: Turn, message: Message) -> None:
    subject = None
    if message.replies_to:
        subject = await turn.store.read(chats.subject, turn.place.chat, message.replies_to)
    if subject and subject.setting and await settings.took_reply(turn, subject.setting, message):
        return
    if subject and subject.verdict:
        await _about_card(turn, await turn.record(subject.verdict), message)
    elif last := await _last_card_changed_by(turn, message):
        await _about_card(turn, await turn.record(last), message)
    elif message.addressed:
        await asking.ask(turn, message)


async def _about_card(turn: Turn, record: history.Record, message: Message) -> None:
    verdict, text = record.verdict, message.text
    assert verdict.id
    words = len(without_links(text).split())
    if message.command and message.quoted:  # a part picked from the card, or the thread's start
        await asking.ask(turn, message)
    elif _has_source(message) and (message.addressed or verdict.outcome == "not_checkable"):
        if _may_ask(message) and words > _MOST_POINTING_WORDS:
            await asking.ask(turn, message)
        else:
            await _check_against(turn, record, message)
    elif not text:
        if message.addressed:
            await invite_contest(turn, verdict.id)
    elif _is_plain_change(verdict, text) or (
        verdict.kind == "claim" and _NAMES_AN_ARGUMENT.match(text)
    ):
        await _revise(turn, verdict.id, text, overheard=False)
    elif message.command or (_may_ask(message) and _is_a_problem_of_its_own(verdict, text)):
        await asking.ask(turn, message)
    elif _may_ask(message) and words >= _FEWEST_WORDS:
        await asking.ask(turn, message, unless_about=verdict.id)
    elif message.addressed or not text.startswith("@"):  # else it is said to a colleague
        await _revise(turn, verdict.id, text, overheard=not message.addressed)


def _may_ask(message: Message) -> bool:
    """A command; or a mention in a thread, where there is no other way to ask something new."""
    place = message.place
    in_thread = message.replies_to == place.thread and not place.private
    return bool(message.command) or (message.addressed and in_thread)


def _has_source(message: Message) -> bool:
    return bool(message.attachments or message.links or links_in(message.text))


def _is_plain_change(verdict: Verdict, text: str) -> bool:
    """Whether code alone can read it, as it can "strike #2" and "returns 35%"."""
    if len(text) > MAX_ARGUMENT:
        return False
    return bool(read_plain(text) if verdict.kind == "claim" else by_name(verdict, text))


def _is_a_problem_of_its_own(verdict: Verdict, text: str) -> bool:
    """Its price and cost must not be put into another product's sheet."""
    numbers = find_numbers(text, verdict.language)
    return verdict.kind == "calculation" and len(numbers) >= _FEWEST_NUMBERS


async def _last_card_changed_by(turn: Turn, message: Message) -> int | None:
    """In a private chat, people answer the last card without pressing Reply."""
    if not turn.place.private or message.command or message.quoted or message.forwarded:
        return None
    last = await turn.store.read(history.newest, turn.place.chat)
    if last is None or datetime.now(UTC) - last.verdict.created_at > _STILL_ON_SCREEN:
        return None
    return last.verdict.id if _is_plain_change(last.verdict, message.text) else None


async def _revise(turn: Turn, id_: int, text: str, *, overheard: bool) -> None:
    if overheard and len(text) > MAX_ARGUMENT:
        return
    request = Request(text=text)
    enforce_limits(request)
    await asking.start(turn, Question(request=request), revises=id_, overheard=overheard)


async def _check_against(turn: Turn, record: history.Record, message: Message) -> None:
    """A source makes a new check of the same question."""
    before = asking.question_of(turn, record, turn.options)
    links = dict.fromkeys((*before.request.links, *message.links, *links_in(message.text)))
    attachments = tuple(dict.fromkeys(before.attachments + message.attachments))
    sourced = before.with_request(links=tuple(links)).model_copy(
        update={"attachments": attachments}
    )
    if question := await asking.readable(turn, sourced):
        await asking.start(turn, question)
