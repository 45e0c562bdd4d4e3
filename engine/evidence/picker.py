"""Pick the passages that bear on a question, within a budget of tokens."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from engine.evidence.document import Document
from engine.evidence.lexical import word_scores
from engine.evidence.meaning import Meaning
from engine.evidence.passages import Seen, split, tokens_in
from engine.evidence.types import Passage

_CANDIDATES = 200  # of one document: far more than any budget holds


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
    ) -> tuple[Passage, ...]:
        """Sources take turns, so that a long one cannot crowd out the one that disagrees."""
        texts = [await asyncio.to_thread(split, document.text) for document in documents]
        all_fit = sum(tokens_in(document.text) for document in documents) <= budget * 0.9
        rankings = [
            await self._rank(
                passages,
                question,
                by_meaning=not all_fit and not document.tables,
                only_matching=only_matching,
            )
            for document, passages in zip(documents, texts, strict=True)
        ]
        picked = sorted(_take_turns(texts, rankings, budget))
        return tuple(
            Passage(
                id=f"{prefix}{number}",
                title=documents[source].title,
                text=texts[source][index],
                url=documents[source].url,
                date=documents[source].date,
            )
            for number, (source, index) in enumerate(picked, 1)
        )

    async def _rank(
        self, passages: list[str], question: str, *, by_meaning: bool, only_matching: bool
    ) -> list[int]:
        """With nothing to go on, the opening passages come first."""
        if not passages:
            return []
        scores = await asyncio.to_thread(word_scores, passages, question)
        if self.meaning and by_meaning and question and len(passages) > 1:
            scores = await self.meaning.blend(scores, passages, question)
        best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
        return [int(index) for index in best if scores[index] > 0 or not only_matching]


def _take_turns(
    texts: Sequence[Sequence[str]], rankings: Sequence[Sequence[int]], budget: int
) -> list[tuple[int, int]]:
    picked = []
    seen = Seen()
    for turn in zip_longest(*rankings):
        for source, index in enumerate(turn):
            if index is None:
                continue
            text = texts[source][index]
            if tokens_in(text) <= budget and not seen.holds(text):
                budget -= tokens_in(text)
                seen.add(text)
                picked.append((source, index))
    return picked
