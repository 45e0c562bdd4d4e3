"""`weigh`: decide trees that are already scored."""

from bot.evaluation.lines import json_lines, on_line
from bot.settings.app import load_settings
from bot.terminal.inputs import read_text
from bot.terminal.results import Form, present
from bot.terminal.screen import Screen
from engine.intake.language import detect_language
from engine.marge.weigh import weigh
from engine.notice import ArbiterError


def weigh_file(screen: Screen, name: str, form: Form) -> None:
    """It stops at a bad line, so that line N of the output always answers tree N."""
    options = load_settings().options()
    text = read_text(name)
    if not text.strip():
        raise ArbiterError("terminal.no_trees")
    for count, (number, document) in enumerate(json_lines(text)):
        with on_line(number, screen.t):
            verdict = weigh(document, options)
        if "language" not in document:
            verdict.language = detect_language(verdict.text[:1000])
        if count and not form.as_json:
            screen.say("\n───\n")
        id_ = document.get("id")
        present(screen, verdict, form, id=id_ if isinstance(id_, str | int) else None)
