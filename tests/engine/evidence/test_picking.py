import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.settings.app import Settings
from bot.sources import open_library
from engine.evidence.library import SOURCE_TOKENS
from engine.evidence.sentences import LONGEST, split, tokens_in
from engine.evidence.vectors import VectorStore
from engine.models.embeddings import EmbeddingError, SentenceEmbedder
from engine.request import File, Request
from tests.engine.evidence.agreement import CASES, agreement, holds_clause
from tests.engine.evidence.files import pages_of, pdf, text_file

PARCELS = CASES[9]  # "A single parcel may not be heavier than twenty-five kilograms."


def long_file(language, pages=20):
    return text_file("agreement.txt", "\n\n".join(agreement(language, pages)))


async def picked(library, claim, *files):
    return (await library.gather(Request(text=claim, files=files), None)).passages


class Synonyms:
    """Knows only that kg are kilograms."""

    def __init__(self):
        self.embedded = 0

    async def embed(self, texts):
        self.embedded += len(texts)
        weights = ["kg" in text or "kilograms" in text for text in texts]
        return np.array([[weight, not weight] for weight in weights], dtype=np.float32)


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


async def test_meaning_finds_what_words_miss_and_a_document_is_embedded_once(library):
    assert not holds_clause(await picked(library, "kg", long_file("en")), PARCELS, "en")
    first, second = Synonyms(), Synonyms()
    for embedder in (first, second):
        async with open_library(Settings(), embedder) as fresh:
            assert holds_clause(await picked(fresh, "kg", long_file("en")), PARCELS, "en")
    assert first.embedded > second.embedded == 1


async def test_a_failing_embedder_leaves_ranking_by_words():
    class Broken:
        async def embed(self, _texts):
            raise EmbeddingError

    async with open_library(Settings(), Broken()) as library:
        assert holds_clause(await picked(library, "kilograms", long_file("en")), PARCELS, "en")


def test_stored_vectors_are_masked_bounded_and_short_lived(tmp_path):
    folder = tmp_path / "vectors"
    store = VectorStore(folder, "model", capacity=100)
    vectors = np.ones((1, 32), np.float16)
    store.put(["first"], vectors)
    (file,) = folder.iterdir()
    assert np.array_equal(store.get(["first"], 32), vectors)
    assert vectors.tobytes()[:8] not in file.read_bytes()
    assert VectorStore(folder, "another model").get(["first"], 32) is None
    store.put(["second"], vectors)
    (file,) = folder.iterdir()
    os.utime(file, (0, 0))
    store.prune()
    assert not list(folder.iterdir())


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
