"""Where every event arrives: access first, then the inbox, then its command."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from datetime import date
from typing import Any
from weakref import WeakValueDictionary

import structlog
from pydantic import TypeAdapter
from sqlite_utils import Database

from bot.cards.card import Card, line, worded
from bot.chat import routes
from bot.chat.commands.history import home_page
from bot.chat.events import Event, Message, Person, Place, Press
from bot.chat.joiner import Joiner, joined
from bot.chat.messenger import UndeliverableError
from bot.chat.turn import Services, Turn
from bot.failure import for_chat
from bot.ops import metrics
from bot.tasks import Tasks
from engine.intake.language import detect_language
from engine.notice import Notice, notice
from engine.request import Language
from locales.translator import Translator
from storage import chats, history, inbox
from storage.database import StorageError

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_REMEMBERED = 10_000
_STORAGE_PAUSE = 5
_ENOUGH_TO_TELL = 500  # characters, to tell a language by

log = structlog.get_logger()


class FrontDesk:
    def __init__(self, services: Services, tasks: Tasks) -> None:
        self._services = services
        self._store = services.store
        self._access = services.access
        self._tasks = tasks
        self._joiner = Joiner(lambda parts: tasks.spawn(self._handle(joined(parts), parts)))
        self._senders: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._told: OrderedDict[str, None] = OrderedDict()

    async def resume(self) -> None:
        for stored in await self._store.read(inbox.unhandled):
            event = _EVENT.validate_json(stored)
            if event.place.messenger in self._services.courier.messengers:
                self._dispatch(event)

    def close(self) -> None:
        self._joiner.close()

    async def receive(self, event: Event) -> None:
        place = self._access.relocated(event.place)
        event = event.model_copy(update={"place": place, "person": _writer(event)})
        # One person's messages keep their order, whatever each has to wait for.
        async with self._senders.setdefault(event.person.id, asyncio.Lock()):
            try:
                await self._take_in(event)
            except StorageError as error:
                self._tell_once(event.id, event, for_chat(error))
                raise

    async def chat_moved(self, old: str, new: str) -> None:
        await self._access.chat_moved(old, new)

    async def home(self, place: Place, person: Person) -> Card:
        if not self._access.admits(place, person):
            return Card([line(worded(_refusal(person), Translator(person.language)))])
        return await home_page(await self._turn("home", place, person))

    async def _take_in(self, event: Event) -> None:
        if isinstance(event, Message) and event.command == "start" and event.text:
            redeemed = await self._access.redeem(event.text, event.place, event.person)
            log.info("invite_tried", person=event.person.id, redeemed=redeemed)
            if not self._access.is_owner(event.person.id):
                self._tell_once(f"invite {event.id}", event, notice("chat.bad_invite"))
                return
        if not self._access.admits(event.place, event.person):
            self._refuse(event)
        elif await self._is_for_the_bot(event) and await self._store.write(
            inbox.put, event.id, event.model_dump_json()
        ):
            metrics.EVENTS.labels(event.place.messenger).inc()
            self._dispatch(event)

    async def _is_for_the_bot(self, event: Event) -> bool:
        if isinstance(event, Press) or event.addressed or self._joiner.continues(event):
            return True
        if event.wait and (event.forwarded or event.album):
            return True  # the part with the command may be the next one
        if event.replies_to is None:
            return False
        return self._services.checks.replies.expects(event.place.chat, event.replies_to) or bool(
            await self._store.read(chats.subject, event.place.chat, event.replies_to)
        )

    def _refuse(self, event: Event) -> None:
        if isinstance(event, Press) or event.addressed:
            metrics.REFUSALS.inc()
            about = f"{event.place.chat} {event.person.id}"
            self._tell_once(about, event, _refusal(event.person))

    def _tell_once(
        self, about: str, event: Event, what: Notice, language: Language | None = None
    ) -> None:
        """It needs no database. A press is always answered, or its button would spin on."""
        press = event if isinstance(event, Press) else None
        if about in self._told and not press:
            return
        self._told[about] = None
        if len(self._told) > _REMEMBERED:
            self._told.popitem(last=False)
        language = language or event.person.language
        turn = Turn(self._services, event.id, event.place, event.person, {}, language, press)
        self._tasks.spawn(_tell(turn, what))

    def _dispatch(self, event: Event) -> None:
        if isinstance(event, Press):
            self._tasks.spawn(self._handle(event, [event]))
        else:
            self._joiner.add(event)

    async def _turn(self, id_: str, place: Place, person: Person) -> Turn:
        choices, person = await self._store.read(_recall, place.chat, person)
        language = choices.get("language", person.language)
        return Turn(self._services, id_, place, person, choices, language)

    async def _handle(self, event: Event, parts: list[Message] | list[Press]) -> None:
        turn = await self._turn(event.id, self._access.relocated(event.place), event.person)
        try:
            if isinstance(event, Press):
                turn.press = event
                await routes.on_press(turn, event.action)
            else:
                await routes.on_message(turn, event)
        except UndeliverableError as error:
            log.warning("undeliverable", chat=turn.place.chat, code=str(error))
        except StorageError as error:
            self._tell_once(event.id, event, for_chat(error))
            if isinstance(event, Message):
                await asyncio.sleep(_STORAGE_PAUSE)
                self._tasks.spawn(self._handle(event, parts))
                return
        except Exception as error:
            what = for_chat(error)
            if isinstance(event, Press) or event.addressed or not what.key.startswith("storage."):
                await _tell(turn, what)
            else:  # at a limit, every line of talk under a card would get the same answer
                about = f"{event.place.chat} {event.person.id} {what.key} {date.today()}"
                self._tell_once(about, event, what, turn.language)
        await turn.acknowledge()
        await self._store.write(inbox.finish, [part.id for part in parts])


def _recall(db: Database, chat: str, person: Person) -> tuple[dict[str, Any], Person]:
    # English is every app's default, so it says less than what the person has asked here.
    if person.language == "en" and (asked_in := history.language(db, chat, person.id)):
        person = person.model_copy(update={"language": asked_in})
    return chats.choices(db, chat), person


async def _tell(turn: Turn, what: Notice) -> None:
    with suppress(UndeliverableError):
        await turn.tell(worded(what, turn.t))


def _writer(event: Event) -> Person:
    """Someone who writes in Russian reads it, whatever their app is set to."""
    if isinstance(event, Message) and detect_language(event.text[:_ENOUGH_TO_TELL]) == "ru":
        return event.person.model_copy(update={"language": "ru"})
    return event.person


def _refusal(person: Person) -> Notice:
    if person.standing == "outsider":  # no owner can let them in
        return notice("chat.outsider")
    return notice("chat.stranger", id=person.id.partition(":")[2])
