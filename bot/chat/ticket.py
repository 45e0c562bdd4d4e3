"""A check as the chat keeps it: what was asked, by whom, and where the answer goes."""

import hashlib

from pydantic import BaseModel

from bot.chat.events import Attachment, Person, Place
from engine.request import Language, Request


class Question(BaseModel, frozen=True):
    """Files stay with the messenger, and are fetched for each check of them."""

    request: Request
    attachments: tuple[Attachment, ...] = ()

    def fingerprint(self, panel: str) -> str:
        """The same for the same request to the same models, however it is spaced."""
        lines = (" ".join(line.split()) for line in self.request.text.splitlines())
        tidy = self.with_request(text="\n".join(filter(None, lines)))
        return hashlib.sha256((panel + tidy.model_dump_json()).encode()).hexdigest()

    def with_request(self, **changes: object) -> Question:
        return self.model_copy(update={"request": self.request.model_copy(update=changes)})


class Ticket(BaseModel, frozen=True):
    question: Question
    place: Place
    person: Person
    language: Language
    overheard: bool = False  # a reply that may be mere talk, so nothing is said until it is not
    may_be_new: bool = False  # a reply that is checked by itself where it changes nothing


def job_id_for(cause: str) -> str:
    """The same for the same event, or the same earlier job, so that neither starts two."""
    return hashlib.sha256(cause.encode()).hexdigest()[:32]
