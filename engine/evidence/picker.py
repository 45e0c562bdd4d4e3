"""Pick the passages that bear on a question, within a budget of tokens."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

import numpy as np
from numpy.typing import NDArray

from engine.evidence.document import Document
from engine.evidence.lexical import word_scores
from engine.evidence.meaning import Meaning
from engine.evidence.sentences import split, tokens_in, wording
from engine.evidence.types import Evidence, Passage
from engine.notice import notice

_CANDIDATES = 500  # of one document: more than any budget holds
_WITH_NEIGHBOURS = 4  # the best sentences bring those around them, where an exception would be
_BEST_BY_WORDS = 3  # embeddings are blind to names, codes and figures
_LABEL_TOKENS = 12  # a passage's id and title


@dataclass(frozen=True)
class Picker:
    meaning: Meaning | None = None

    async def pick(
        self,
        documents: Sequence[Document],
        question: str,
        budget: int,
        prefix: str,
        *,
        only_matching: bool = False,
    ) -> Evidence:
        """Sentences are picked one by one; those that stand together become one passage."""
        texts = [await asyncio.to_thread(split, document.text) for document in documents]
        caveats = []
        if not only_matching and _fits(texts, budget):
            picked = _all_but_copies(texts)
        else:
            rankings = []
            for document, sentences in zip(documents, texts, strict=True):
                # A table's rows all mean much the same, and there may be a hundred thousand.
                is_prose = bool(question and sentences) and not (only_matching or document.tables)
                by_meaning = await self._by_meaning(sentences, question) if is_prose else None
                if is_prose and not by_meaning and not _fits([sentences], budget // len(texts)):
                    caveats.append(notice("source.words_only", name=document.title))
                rankings.append(await _rank(sentences, question, by_meaning, only_matching))
            picked = _take_turns(texts, rankings, budget)
        found = [
            (document, text)
            for document, sentences, places in zip(documents, texts, picked, strict=True)
            for text in _joined(sentences, places)
        ]
        passages = tuple(
            Passage(f"{prefix}{number}", document.title, text, document.url, document.date)
            for number, (document, text) in enumerate(found, 1)
        )
        return Evidence(passages, caveats=tuple(caveats))

    async def _by_meaning(self, sentences: list[str], question: str) -> list[int] | None:
        closeness = await self.meaning.closeness(sentences, question) if self.meaning else None
        return None if closeness is None else _best(closeness)


async def _rank(
    sentences: list[str], question: str, by_meaning: list[int] | None, only_matching: bool
) -> list[int]:
    """With nothing to go on, the opening comes first."""
    if not sentences:
        return []
    scores = await asyncio.to_thread(word_scores, sentences, question)
    by_words = _best(scores)
    matching = [index for index in by_words if scores[index] > 0]
    if by_meaning:
        return list(dict.fromkeys(in_turn([by_meaning, matching[:_BEST_BY_WORDS]])))
    return matching if only_matching else by_words


def in_turn[T](lists: Sequence[Sequence[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [item for turn in zip_longest(*lists) for item in turn if item is not None]


def _best(scores: NDArray[np.floating]) -> list[int]:
    return [int(index) for index in np.argsort(-scores, kind="stable")[:_CANDIDATES]]


def _fits(texts: Sequence[Sequence[str]], budget: int) -> bool:
    for sentences in texts:
        budget -= _LABEL_TOKENS
        for sentence in sentences:
            budget -= tokens_in(sentence)
            if budget < 0:
                return False
    return True


def _all_but_copies(texts: Sequence[Sequence[str]]) -> list[set[int]]:
    picked = []
    seen: set[str] = set()
    for sentences in texts:
        wordings = list(map(wording, sentences))
        picked.append({index for index, words in enumerate(wordings) if words not in seen})
        seen.update(wordings)
    return picked


def _take_turns(
    texts: Sequence[Sequence[str]], rankings: Sequence[Sequence[int]], budget: int
) -> list[set[int]]:
    """Sources take turns, so that a long one cannot crowd out the one that disagrees."""
    picked: list[set[int]] = [set() for _ in texts]
    seen: set[str] = set()
    hits = in_turn([[(source, index) for index in best] for source, best in enumerate(rankings)])
    for rank, (source, index) in enumerate(hits):
        sentences = texts[source]
        if index not in picked[source] and wording(sentences[index]) in seen:
            continue
        reach = 1 if rank < _WITH_NEIGHBOURS else 0
        new = set(range(len(sentences))[max(index - reach, 0) : index + reach + 1]) - picked[source]
        cost = sum(tokens_in(sentences[place]) for place in new) + _LABEL_TOKENS
        if new and cost <= budget:
            budget -= cost
            picked[source] |= new
            seen.update(wording(sentences[place]) for place in new)
    return picked


def _joined(sentences: Sequence[str], places: set[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
        yield "".join(sentences[place] for _, place in run).strip()
