"""The Home tab and the calculation form. Each carries the place where its answers go."""

from bot.cards.card import Button, Card
from bot.chat.events import Place
from bot.slack.api import Json
from bot.slack.blocks import actions, blocks, label
from engine.request import MAX_ANSWERS
from locales.translator import Translator

OPEN_FORM = "open_form"
ADD_ANSWER = "add_answer"
_FIRST_ANSWERS = 3


def home(card: Card, place: Place, t: Translator, *, with_form: bool) -> Json:
    form_button = actions([Button(t("slack.open_form"), OPEN_FORM)], OPEN_FORM)
    return {
        "type": "home",
        "private_metadata": place.model_dump_json(),
        "blocks": [form_button, *blocks(card)] if with_form else blocks(card),
    }


def form(place: Place, t: Translator, answers: int = _FIRST_ANSWERS) -> Json:
    fields = [_field("problem", t("slack.problem"), t("slack.problem_example"), optional=False)]
    for number in range(1, min(answers, MAX_ANSWERS) + 1):
        title = t("slack.answer", number=number)
        fields.append(_field(f"answer{number}", title, t("slack.answer_example"), optional=True))
    if answers < MAX_ANSWERS:
        fields.append(actions([Button(t("slack.add_answer"), str(answers + 1))], ADD_ANSWER))
    return {
        "type": "modal",
        "callback_id": "calculation",
        "private_metadata": place.model_dump_json(),
        "title": label(t("slack.form_title")),
        "submit": label(t("slack.submit")),
        "close": label(t("slack.close")),
        "blocks": fields,
    }


def place_of(view: Json) -> Place:
    return Place.model_validate_json(view["private_metadata"])


def filled_in(view: Json) -> tuple[str, tuple[str, ...]]:
    """The problem and the answers. Unlike messages, fields arrive exactly as typed."""
    typed = {
        name: (field["text"].get("value") or "").strip()
        for name, field in view["state"]["values"].items()
    }
    answers = (typed.get(f"answer{number}") for number in range(1, MAX_ANSWERS + 1))
    return typed["problem"], tuple(filter(None, answers))


def _field(name: str, title: str, example: str, *, optional: bool) -> Json:
    return {
        "type": "input",
        "block_id": name,
        "optional": optional,
        "label": label(title),
        "element": {
            "type": "plain_text_input",
            "action_id": "text",
            "multiline": True,
            "placeholder": label(example),
        },
    }
