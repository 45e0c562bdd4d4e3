"""Who the bot is and who its people are, remembered so that few events wait for a look-up."""

from dataclasses import dataclass
from typing import Literal

from async_lru import alru_cache

from bot.chat.events import Person
from bot.chat.messenger import RetryLaterError, UndeliverableError
from bot.slack.api import Api, Json, plain_errors

_REMEMBERED = 5000
_PROFILE_SECONDS = 300  # how long a removed admin stays one


@dataclass(frozen=True)
class Identity:
    user: str
    bot: str | None
    name: str
    team: str
    team_name: str
    scopes: frozenset[str]


@dataclass(frozen=True)
class Profile:
    person: Person
    admin: bool = False


def tagged(slack_id: str) -> str:
    return f"slack:{slack_id}"


def untagged(our_id: str) -> str:
    return our_id.removeprefix("slack:")


class Workspace:
    def __init__(self, api: Api) -> None:
        self._api = api
        self.identity = alru_cache(1)(self._identity)
        self.profile = alru_cache(_REMEMBERED, ttl=_PROFILE_SECONDS)(self._profile)
        self._can_read = alru_cache(_REMEMBERED)(self._try_reading)

    async def is_private(self, channel: str) -> bool:
        """A command also comes from two people's direct messages, which the bot cannot read."""
        try:
            return channel.startswith("D") and await self._can_read(channel)
        except RetryLaterError:
            return False

    async def _identity(self) -> Identity:
        with plain_errors():
            me = await self._api.client.auth_test()
        return Identity(
            user=me["user_id"],
            bot=me.get("bot_id"),
            name=me["user"],
            team=me["team_id"],
            team_name=me["team"],
            scopes=frozenset(me.headers.get("x-oauth-scopes", "").replace(",", " ").split()),
        )

    async def _profile(self, user_id: str) -> Profile:
        try:
            reply = await self._api.call("users.info", user=user_id, include_locale="true")
        except UndeliverableError as error:
            if str(error) not in ("user_not_found", "user_not_visible"):
                raise
            return Profile(Person(id=tagged(user_id), standing="outsider"))
        user = reply["user"]
        standing = _standing(user, (await self.identity()).team)
        names = user.get("profile", {})
        person = Person(
            id=tagged(user_id),
            name=names.get("display_name") or names.get("real_name") or user.get("name", ""),
            language="ru" if user.get("locale", "").startswith("ru") else "en",
            standing=standing,
        )
        in_charge = bool(user.get("is_admin") or user.get("is_owner"))
        return Profile(person, admin=in_charge and standing == "member")

    async def _try_reading(self, channel: str) -> bool:
        try:
            await self._api.call("conversations.history", channel=channel, limit=1)
        except UndeliverableError:
            return False
        return True


def _standing(user: Json, team: str) -> Literal["member", "outsider", "unknown"]:
    teams = (user.get("team_id"), *user.get("enterprise_user", {}).get("teams", ()))
    if team not in teams or user.get("is_stranger") or user.get("deleted"):
        return "outsider"
    return "unknown" if user.get("is_restricted") or user.get("is_ultra_restricted") else "member"
