"""Greetings and thanks, which are no claims and cost no model call."""

import re

_GREETING = (
    r"hi|hello|hey|good (?:morning|afternoon|evening)|привет(?:ик|ствую)?|здравствуй(?:те)?"
    r"|добрый (?:день|вечер)|доброе утро|хай"
)
_NOD = (
    r"thanks|thank you|thx|ty|cheers|ok|okay|got it|i see|cool|great|nice|wow|lol|(?:ha)+|bye"
    r"|спасибо|спс|благодарю|пасиб[оа]?|ок|окей|ясно|понятно|понял[аи]?|принято|хорошо|ладно"
    r"|отлично|супер|круто|класс|ого|ага|а?(?:ха)+х?|пока"
)
_PADDING = (
    r"a lot|so much|very much|many|all|everyone|there|team|bot|arbiter"
    r"|большое|огромное|всем|тебе|вам|бот|арбитр"
)
_SMALL_TALK = re.compile(rf"(?:(?:{_GREETING}|{_NOD}|{_PADDING}) )*")
_LONGEST = 60


def is_small_talk(text: str) -> bool:
    """A text of emoji alone is small talk too."""
    return len(text) <= _LONGEST and bool(_SMALL_TALK.fullmatch(_words(text)))


def is_greeting(text: str) -> bool:
    return bool(re.match(rf"(?:всем )?(?:{_GREETING}) ", _words(text)))


def _words(text: str) -> str:
    # Slack sends an emoji as :its_name:.
    words = re.findall(r"\w+", re.sub(r":[a-z0-9_+-]+:", " ", text.lower()))
    return "".join(f"{word} " for word in words)
