import asyncio
import threading
from contextlib import suppress

import numpy as np
import pytest

from engine.models.embeddings import SLICE, EmbeddingError, SentenceEmbedder


class Encoder:
    """A text's vector is the number that it spells. Loading waits for `ready`."""

    def __init__(self):
        self.batches, self.loads, self.ready = [], 0, threading.Event()

    def load(self):
        self.loads += 1
        self.ready.wait()
        return self

    def words(self, texts):
        return [f"words of {text}" for text in texts]

    def sentences(self, texts):
        self.batches.append(texts)
        return np.array([[float(text)] for text in texts], dtype=np.float32)


async def queued(embedder, *jobs):
    started = [asyncio.ensure_future(embedder.embed(job)) for job in jobs]
    await asyncio.sleep(0)
    return started


async def test_concurrent_jobs_share_a_batch_and_get_their_own_vectors():
    encoder = Encoder()
    jobs = await queued(SentenceEmbedder(encoder.load), ["100", "2"], ["30"])
    encoder.ready.set()
    assert [each.ravel().tolist() for each in await asyncio.gather(*jobs)] == [[100, 2], [30]]
    assert (len(encoder.batches), encoder.loads) == (1, 1)


async def test_words_and_sentences_that_wait_together_each_get_their_own_kind():
    encoder = Encoder()
    embedder = SentenceEmbedder(encoder.load)
    jobs = asyncio.gather(embedder.embed(["1"]), embedder.words(["2", "2"]), embedder.embed(["3"]))
    await asyncio.sleep(0)
    encoder.ready.set()
    first, words, last = await jobs
    assert (first.tolist(), words, last.tolist()) == ([[1]], ["words of 2"] * 2, [[3]])


async def test_a_long_job_does_not_hold_up_a_short_one():
    encoder = Encoder()
    numbers = list(range(SLICE * 20, 0, -1))
    jobs = await queued(SentenceEmbedder(encoder.load), list(map(str, numbers)), ["0"])
    encoder.ready.set()
    long, _ = await asyncio.gather(*jobs)
    assert long.ravel().tolist() == numbers
    assert "0" in encoder.batches[0]


async def test_a_stalled_download_holds_up_no_check_and_is_used_once_done(monkeypatch):
    monkeypatch.setattr("engine.models.embeddings.PATIENCE", 0.01)
    encoder = Encoder()
    embedder = SentenceEmbedder(encoder.load)
    with pytest.raises(EmbeddingError):
        await embedder.embed(["1"])
    encoder.ready.set()
    for _ in range(1000):
        with suppress(EmbeddingError):
            assert (await embedder.embed(["2"])).tolist() == [[2]]
            return
        await asyncio.sleep(0.01)
    pytest.fail("the model was never used")


async def test_a_cancelled_or_failed_job_does_not_stop_later_ones():
    encoder = Encoder()
    embedder = SentenceEmbedder(encoder.load)
    (cancelled, failed) = await queued(embedder, ["1"], ["not a number"])
    cancelled.cancel()
    encoder.ready.set()
    with pytest.raises(EmbeddingError):
        await failed
    assert (await embedder.embed(["7"])).tolist() == [[7]]
    assert encoder.loads == 1
