"""Pick the few pairs of arguments that are worth the scorer's time as possible paraphrases.

A sentence is as close to its negation as to a paraphrase, so nothing is merged on this alone.
"""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from engine.marge.likeness import closeness
from engine.marge.wording import differ_in_quantity, sentence_key
from engine.models.encoder import Words
from engine.run import Embedder

ALIKE = 0.86  # set on the cases in tests/cases: python -m tests.bench meshing
MAX_PAIRS = 9  # three points, each made by three models

Pair = tuple[str, str]  # two texts, in sorted order
Camp = tuple[str, Collection[str]]  # a parent's text, and its arguments of one stance


class Remembering:
    """Embeds each text once, however often it is asked for."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._known: dict[str, Words] = {}
        self._turn = asyncio.Lock()

    async def words(self, texts: Sequence[str]) -> list[Words]:
        async with self._turn:
            if new := [text for text in texts if text not in self._known]:
                self._known.update(zip(new, await self._embedder.words(new), strict=True))
        return [self._known[text] for text in texts]


async def nominate(camps: Sequence[Camp], embedder: Embedder) -> list[Pair]:
    """The likeliest paraphrases, each within one camp."""
    camps = [(parent, camp) for parent, camp in camps if _candidates(camp)]
    texts = sorted({text for parent, camp in camps for text in (parent, *camp)})
    words = dict(zip(texts, await embedder.words(texts), strict=True))
    rated = sorted((-near, pair) for camp in camps for near, pair in _rated(camp, words))
    return list(dict.fromkeys(pair for far, pair in rated if -far >= ALIKE))[:MAX_PAIRS]


def _rated(camp: Camp, words: Mapping[str, Words]) -> Iterator[tuple[float, Pair]]:
    parent, texts = camp
    places = {text: place for place, text in enumerate(sorted(set(texts)))}
    near = closeness([words[text] for text in places], words[parent])
    for a, b in _candidates(texts):
        # Rounded, because a vector's last digits depend on what else was in its batch.
        yield round(float(near[places[a], places[b]]), 2), (a, b)


def _candidates(texts: Collection[str]) -> list[Pair]:
    """Not copies, which need no confirming, and not pairs that differ in a quantity."""
    keys = {text: sentence_key(text) for text in texts}
    return [
        (a, b)
        for a, b in combinations(sorted(keys), 2)
        if keys[a] != keys[b] and not differ_in_quantity(a, b)
    ]
