"""Who is served. It is held in memory, so that a stranger costs nothing."""

from collections.abc import Iterable
from typing import Self

from bot.chat.events import Person, Place
from storage import chats, grants
from storage.database import Store


class Access:
    def __init__(
        self,
        store: Store,
        listed: Iterable[str],
        roles: dict[str, grants.Role],
        moves: dict[str, str],
    ) -> None:
        self._store = store
        self._listed = set(listed)
        self._listed |= {new for old, new in moves.items() if old in self._listed}
        self._roles = roles
        self._moves = moves

    @classmethod
    async def load(cls, store: Store, listed: Iterable[str]) -> Self:
        return cls(store, listed, await store.read(grants.roles), await store.read(chats.moves))

    @property
    def has_owner(self) -> bool:
        return "owner" in self._roles.values()

    def is_owner(self, subject: str) -> bool:
        return self._roles.get(subject) == "owner"

    def admits(self, place: Place, person: Person) -> bool:
        if person.standing == "outsider":
            return False
        if self.is_owner(person.id):
            return True
        subjects = {person.id, place.chat}
        roles = {self._roles.get(subject) for subject in subjects}
        return "denied" not in roles and (
            person.standing == "member" or "allowed" in roles or bool(subjects & self._listed)
        )

    async def grant(self, subject: str, role: grants.Role) -> None:
        await self._store.write(grants.grant, subject, role)
        self._roles[subject] = role

    async def redeem(self, code: str, place: Place, person: Person) -> bool:
        # An anonymous admin speaks as the group, and a group cannot own the bot.
        if person.standing == "outsider" or (person.id == place.chat and not place.private):
            await self._store.write(grants.use_up, code)  # others may have read it there
            return False
        if redeemed := await self._store.write(grants.redeem, code, person.id):
            self._roles[person.id] = "owner"
        return redeemed

    def relocated(self, place: Place) -> Place:
        return Place(chat=self._moves[place.chat]) if place.chat in self._moves else place

    async def chat_moved(self, old: str, new: str) -> None:
        if old in self._moves:
            return
        # First in memory: the new chat's first message may be on its way already.
        self._moves[old] = new
        if old in self._listed:
            self._listed.add(new)
        if old in self._roles:
            self._roles.setdefault(new, self._roles.pop(old))
        try:
            await self._store.write(chats.move, old, new)
        except BaseException:
            del self._moves[old]
            raise
