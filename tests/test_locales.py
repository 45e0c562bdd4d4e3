"""The catalogues agree with each other and with the code that uses them."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from locales.translator import LANGUAGES, Translator

ROOT = Path(__file__).parents[1]
PACKAGES = ("bot", "engine", "storage")
DOMAINS = sorted({path.stem for path in ROOT.glob("locales/*/*.po")})
PLURAL_FORMS = {"en": 2, "ru": 3}
TAKES_A_KEY = {"t", "notice", "ArbiterError"}
KEY = re.compile(rf"({'|'.join(DOMAINS)})\.[\w.*]+")
FILE_NAME = re.compile(r".*\.(html|txt|toml|csv|json|jsonl|png|db|log|lock|py)")


@cache
def catalogue(language, domain):
    """Each key with its forms: one, or every plural."""
    with (ROOT / "locales" / language / f"{domain}.po").open("rb") as source:
        messages = [each for each in read_po(source, abort_invalid=True) if each.id]
    return dict(
        (each.id[0], each.string) if each.pluralizable else (each.id, (each.string,))
        for each in messages
    )


@cache
def entries():
    return {key: forms for domain in DOMAINS for key, forms in catalogue("en", domain).items()}


def placeholders(forms):
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name is not None}


def source_files(pattern):
    return [path for package in PACKAGES for path in (ROOT / package).rglob(pattern)]


@cache
def nodes():
    """Every node of the source with its place, but not the pieces of f-strings."""
    found = []
    for path in source_files("*.py"):
        tree = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        pieces = {
            piece for node in tree if isinstance(node, ast.JoinedStr) for piece in node.values
        }
        found += [(path.relative_to(ROOT), node) for node in tree if node not in pieces]
    return found


def spelling(node):
    """A string as it is written, with a star for each of an f-string's blanks."""
    if isinstance(node, ast.JoinedStr):
        return "".join(
            each.value if isinstance(each, ast.Constant) else "*" for each in node.values
        )
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def calls_with_a_key():
    for path, node in nodes():
        if isinstance(node, ast.Call) and node.args:
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", "").lstrip("_")
            if name in TAKES_A_KEY and spelling(node.args[0]):
                yield path, node


@cache
def used():
    keys = {spelling(call.args[0]) for _, call in calls_with_a_key()}
    for path, node in nodes():
        text = spelling(node)
        # "report.html" and Slack's method "chat.update" only look like keys.
        may_be_other = FILE_NAME.fullmatch(text) or "slack" in path.parts
        if KEY.fullmatch(text) and (matching(text) or not may_be_other):
            keys.add(text)
    for template in source_files("*.html"):
        keys.update(re.findall(r'\bt\("([\w.]+)"', template.read_text("utf-8")))
    return keys


@cache
def matching(spelled):
    pattern = re.compile(".+".join(map(re.escape, spelled.split("*"))))
    return {key for key in entries() if pattern.fullmatch(key)}


@pytest.mark.parametrize("domain", DOMAINS)
def test_both_languages_have_the_same_keys_and_placeholders(domain):
    english, russian = (
        {key: placeholders(forms) for key, forms in catalogue(language, domain).items()}
        for language in LANGUAGES
    )
    assert english == russian


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_entry_is_whole_and_can_be_looked_up(language, domain):
    for key, forms in catalogue(language, domain).items():
        assert key.startswith(f"{domain}.")
        assert len(forms) in (1, PLURAL_FORMS[language]), key
        assert all(form.strip() for form in forms), key
        values = dict.fromkeys(placeholders(forms), 1)
        for count, form in zip((1, 2, 5), forms, strict=False):
            values["count"] = count
            assert Translator(language)(key, **values) == form.format_map(values)


def test_every_key_in_the_code_is_in_the_catalogues():
    assert sorted(key for key in used() if not matching(key)) == []


def test_every_entry_is_used():
    assert sorted(set(entries()).difference(*map(matching, used()))) == []


def test_every_call_fills_its_placeholders():
    unfilled = []
    for path, call in calls_with_a_key():
        key, given = spelling(call.args[0]), {keyword.arg for keyword in call.keywords}
        if key in entries() and None not in given and placeholders(entries()[key]) - given:
            unfilled.append(f"{path}:{call.lineno} {key}")
    assert unfilled == []
