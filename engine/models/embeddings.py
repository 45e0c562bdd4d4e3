"""Sentence embeddings from a local model, kept off the event loop."""

import asyncio
import gc
import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.notice import ArbiterError, Notice, notice

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SLICE = 32  # texts encoded at one go: the longest that a short job waits behind a long one
_BATCH = 16  # a batch is padded to its longest text
PATIENCE = 90.0  # seconds from the start of loading; then checks go on without it until it is there

Vectors = NDArray[np.float32]

_log = logging.getLogger(__name__)


class EmbeddingError(ArbiterError):
    """The model cannot be loaded or run. Callers go on without it."""

    def __init__(self) -> None:
        super().__init__("claim.no_embeddings")


@dataclass(frozen=True)
class Pieces:
    """Texts as the model's word pieces, with the vectors that those have before any context."""

    rows: list[NDArray[np.intp]]  # for each text, its pieces' places in `ids` and `vectors`
    ids: list[int]
    vectors: Vectors


class Encode:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._table = model[0].auto_model.get_input_embeddings().weight.detach()
        self._centre = self._table[::20].float().mean(dim=0)
        self._tokenizer_turn = threading.Lock()  # each call changes its settings

    def __call__(self, texts: list[str]) -> Vectors:
        with self._tokenizer_turn:
            vectors = self._model.encode(
                texts, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, dtype=np.float32)

    def pieces(self, texts: Sequence[str]) -> Pieces:
        places: dict[int, int] = {}
        rows = []
        for start in range(0, len(texts), SLICE):
            lowered = [text.lower() for text in texts[start : start + SLICE]]
            with self._tokenizer_turn:
                cut = self._model.tokenizer(lowered, add_special_tokens=False, truncation=True)
            for ids in cut["input_ids"]:
                rows.append(np.array([places.setdefault(id_, len(places)) for id_ in ids or [0]]))
        vectors = self._table[list(places)].float() - self._centre
        return Pieces(rows, list(places), (vectors / vectors.norm(dim=1)[:, None]).cpu().numpy())


def embeddings_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def load_encoder(
    name: str = MODEL, announce: Callable[[Notice], object] = lambda _news: None
) -> Encode:
    # Otherwise torch's threads spin while they wait: on busy cores, six times the work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging as transformers_logging

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        # Otherwise the hub is asked about every cached file, which stalls an offline machine.
        model = SentenceTransformer(name, local_files_only=True)
    except OSError:
        announce(notice("model.embeddings.downloading"))
        model = SentenceTransformer(name)
    # Twice as fast where the processor has the instructions, and far slower where it has not.
    if model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        model.to(torch.bfloat16)
    gc.freeze()  # or each full collection stops the event loop to walk torch's objects
    return Encode(model)


@dataclass
class _Slice:
    texts: list[str]
    vectors: Future[Vectors] = field(default_factory=Future)


class SentenceEmbedder:
    """One thread owns the model and encodes what concurrent checks have queued in one batch."""

    def __init__(self, load: Callable[[], Encode] = load_encoder) -> None:
        self._load = load
        self._encode: Encode | None = None
        self._waiting: deque[_Slice] = deque()
        self._lock = threading.Lock()
        self._tried = False
        self._working = False
        self._expected_by: float | None = None

    def warm(self) -> None:
        """Start loading the model, and return at once."""
        with self._lock:
            if not self._working:
                self._working = True
                self._expected_by = self._expected_by or time.monotonic() + PATIENCE
                # A daemon, so that a command which never needed the model does not wait for it.
                threading.Thread(target=self._work, name="embeddings", daemon=True).start()

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text. Raises EmbeddingError."""
        if not texts:
            return np.zeros((0, 0), dtype=np.float32)
        # Texts of like length waste the least on padding.
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        done = []
        for start in range(0, len(order), SLICE):
            # The next slice joins the back of the queue only now, so short jobs get their turn.
            piece = _Slice([texts[index] for index in order[start : start + SLICE]])
            self._waiting.append(piece)
            self.warm()
            done.append(await self._result(piece))
        return np.concatenate(done)[np.argsort(order)]

    async def pieces(self, texts: Sequence[str]) -> Pieces:
        """A hundred times cheaper than `embed`, which must have answered once."""
        if self._encode is None:
            raise EmbeddingError
        return await asyncio.to_thread(self._encode.pieces, texts)

    async def _result(self, piece: _Slice) -> Vectors:
        loading = None if self._tried else self._expected_by
        try:
            async with asyncio.timeout(loading and loading - time.monotonic()):
                return await asyncio.wrap_future(piece.vectors)
        except TimeoutError:
            raise EmbeddingError from None

    def _work(self) -> None:
        if not self._tried:
            try:
                self._encode = self._load()
            except Exception as error:  # a missing package, no network, a damaged download
                _log.info("the embedding model did not load: %s", type(error).__name__)
            self._tried = True
        while batch := self._next_batch():
            try:
                vectors = (self._encode or _refuse)(
                    [text for piece in batch for text in piece.texts]
                )
            except Exception:
                for piece in batch:
                    piece.vectors.set_exception(EmbeddingError())
                continue
            ends = np.cumsum([len(piece.texts) for piece in batch])
            for piece, part in zip(batch, np.split(vectors, ends[:-1]), strict=True):
                piece.vectors.set_result(part)

    def _next_batch(self) -> list[_Slice]:
        batch: list[_Slice] = []
        with self._lock:
            while self._waiting and sum(len(piece.texts) for piece in batch) < SLICE:
                piece = self._waiting.popleft()
                if piece.vectors.set_running_or_notify_cancel():
                    batch.append(piece)
            self._working = bool(batch)
        return batch


def _refuse(_texts: list[str]) -> Vectors:
    raise EmbeddingError
