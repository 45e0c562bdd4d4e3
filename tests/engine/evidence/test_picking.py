import re
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.settings.app import Settings
from bot.sources import open_library
from engine.evidence import meaning
from engine.evidence.library import SOURCE_TOKENS
from engine.evidence.sentences import LONGEST, split, tokens_in
from engine.models.embeddings import EmbeddingError, SentenceEmbedder
from engine.models.encoder import Pieces
from engine.notice import notice
from engine.request import File, Request
from tests.bot.conversation.team import eventually
from tests.engine.evidence.agreement import CASES, agreement, holds_clause
from tests.engine.evidence.files import pages_of, pdf, text_file

DISPUTES = CASES[2]
PARCELS = CASES[9]  # "A single parcel may not be heavier than twenty-five kilograms."


def long_file(language, pages=20):
    return text_file("agreement.txt", "\n\n".join(agreement(language, pages)))


async def picked(library, claim, *files):
    return (await library.gather(Request(text=claim, files=files), None)).passages


class Synonyms:
    """Its words know that kg are kilograms; only its sentences know what it is to sue."""

    def __init__(self):
        self.embedded = []

    async def embed(self, texts):
        self.embedded += texts
        return np.array([self._vector(text, "kg|kilograms", "^sue$|Disputes") for text in texts])

    async def pieces(self, texts):
        places = {}
        rows = [[places.setdefault(word, len(places)) for word in text.split()] for text in texts]
        vectors = np.array([self._vector(word, "kg|kilograms", "^$") for word in places])
        return Pieces(list(map(np.array, rows)), list(map(hash, places)), vectors)

    def _vector(self, text, *senses):
        found = [bool(re.search(sense, text)) for sense in senses]
        other = np.random.default_rng(crc32(text.encode())).normal(size=16) / 4
        return np.array([*found, *other * (not any(found))], dtype=np.float32)


@pytest.mark.parametrize(
    ("language", "claim"),
    [("en", "parcels of 30 kilogram are fine"), ("ru", "отправление в 30 килограмм примут")],
)
async def test_words_in_any_form_find_the_clause_within_the_budget(library, language, claim):
    passages = await picked(library, claim, long_file(language))
    assert holds_clause(passages, PARCELS, language)
    assert sum(tokens_in(passage.text) for passage in passages) <= SOURCE_TOKENS
    assert len({passage.id for passage in passages}) == len(passages)


async def test_the_best_sentence_brings_its_exception_and_a_short_source_is_heard(library):
    rule = "Umbrellas are stored free of charge. This does not hold in December."
    text = "\n\n".join([*agreement("en", 20), rule, *agreement("ru", 20)])
    letter = text_file("letter.txt", "We now bill for everything.")
    passages = await picked(library, "umbrella storage", text_file("a.txt", text), letter)
    assert any(rule in passage.text for passage in passages)
    assert passages[-1].title == "letter.txt"


async def test_with_no_question_the_opening_is_taken(library):
    (passage,) = await picked(library, "", long_file("en"))
    assert passage.text.startswith("1.1. ")


async def test_a_copy_counts_once_but_a_changed_figure_is_no_copy(library):
    text = "The commission on clothing is 19%. Returns are free for buyers."
    passages = await picked(
        library,
        "commission",
        text_file("original.txt", text),
        text_file("copy.txt", text.upper().replace(" ON ", "  ON ")),
        text_file("revised.txt", text.replace("19", "21")),
    )
    assert [passage.title for passage in passages] == ["original.txt", "revised.txt"]


async def test_a_table_sent_twice_is_one_table(library):
    files = [text_file("a.csv", "x,y\nTea,1.5"), text_file("b.csv", "x,y\r\nTea,1.5", "utf-16")]
    assert len((await library.gather(Request(text="sum", files=files), None)).tables) == 1


async def test_meaning_finds_what_words_miss_from_a_part_of_the_document(library):
    file = long_file("en", 200)
    assert not holds_clause(await picked(library, "kg", file), PARCELS, "en")
    embedder = Synonyms()
    async with open_library(Settings(), embedder) as library:
        assert holds_clause(await picked(library, "kg", file), PARCELS, "en")
        assert len(" ".join(embedder.embedded)) < len(file.content) / 5
        embedder.embedded.clear()
        await picked(library, "invoices", file)
    assert embedder.embedded == ["invoices"]


async def test_the_rest_is_embedded_for_later_claims(monkeypatch):
    for name in ("LATER_SECONDS", "SHORTLIST_TOKENS", "SHORTLIST_SHARE"):
        monkeypatch.setattr(meaning, name, 0)
    monkeypatch.setattr(meaning, "SAMPLE_TOKENS", 200)
    embedder, file = Synonyms(), long_file("en", 50)
    sentences = {sentence.strip() for sentence in split(file.content.decode())}
    async with open_library(Settings(), embedder) as library:
        assert not holds_clause(await picked(library, "sue", file), DISPUTES, "en")
        await eventually(lambda: sentences <= set(embedder.embedded))
        assert holds_clause(await picked(library, "sue", file), DISPUTES, "en")


async def test_a_failing_embedder_leaves_ranking_by_words_and_says_so():
    class Broken:
        async def embed(self, _texts):
            raise EmbeddingError

    files = [long_file("en"), text_file("letter.txt", "Short enough to be shown whole.")]
    async with open_library(Settings(), Broken()) as library:
        evidence = await library.gather(Request(text="kilograms", files=files), None)
    assert holds_clause(evidence.passages, PARCELS, "en")
    assert evidence.caveats == (notice("source.words_only", name="agreement.txt"),)


def test_sentences_survive_wrapped_lines_abbreviations_and_table_rows():
    sentences = [
        "Fees\n\n4.1. The fee that the Seller pays for all the goods kept by the\nPlatform is 5%. ",
        "Склад находится по адресу г. Казань и стоит 5 тыс. рублей.\n",
        "Item: Tea | Note: Sold out. Ask again | Price: 5\n",
        "Item: Jam | Note: None left at all | Price: 7",
    ]
    assert split("".join(sentences)) == sentences


@given(st.lists(st.sampled_from(["word ", "End. ", "\n", " | ", "x" * 300]), max_size=40))
def test_splitting_loses_nothing(parts):
    pieces = split("".join(parts))
    assert "".join(pieces) == "".join(parts)
    assert all(0 < len(piece) <= LONGEST for piece in pieces)


@pytest.mark.real_model
async def test_the_real_model_finds_reworded_claims_in_both_languages():
    file = File(name="agreement.pdf", content=pdf(pages_of(agreement("ru", 20))))
    async with open_library(Settings(), SentenceEmbedder()) as library:
        hits = [
            holds_clause(await picked(library, claim, file), case, "ru")
            for case in CASES
            for claim in case["restated"].values()
        ]
    assert sum(hits) >= 0.9 * len(hits)
