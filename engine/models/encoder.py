"""The embedding model itself. Every call blocks; embeddings.py keeps them off the event loop."""

import gc
import logging
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import torch
lazy from sentence_transformers import SentenceTransformer
lazy from transformers.utils import logging as transformers_logging

from engine.notice import Notice, notice

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_BATCH = 16
_WORD_LAYERS = 9  # of 12: the last ones blur each word into its sentence's topic
_MOST_PADDING = 128  # word pieces: about what one more pass costs beside a busy event loop

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Words:
    """One text's word pieces, each as it is meant there."""

    vectors: Vectors  # of unit length
    rarity: Vectors


@dataclass(frozen=True)
class Pieces:
    """Texts as the model's word pieces, with the vectors that those have before any context."""

    rows: list[NDArray[np.intp]]  # for each text, its pieces' places in `ids` and `vectors`
    ids: list[int]
    vectors: Vectors


class Encoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        whole = model[0].auto_model
        self._lower = deepcopy(whole, {id(weights): weights for weights in whole.parameters()})
        del self._lower.encoder.layer[_WORD_LAYERS:]
        self._table = whole.get_input_embeddings().weight.detach()
        self._centre = self._table[::20].float().mean(dim=0)
        self._tokenizer_turn = threading.Lock()  # each call changes its settings

    def sentences(self, texts: list[str]) -> list[Vectors]:
        with self._tokenizer_turn:
            vectors = self._model.encode(
                texts, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )
        return list(np.asarray(vectors, dtype=np.float32))

    def words(self, texts: list[str]) -> list[Words]:
        with self._tokenizer_turn:
            cut: list[list[int]] = self._model.tokenizer(texts, truncation=True)["input_ids"]
        found = {}
        for batch in _of_like_length(cut):
            padded = self._model.tokenizer.pad({"input_ids": batch}, return_tensors="pt")
            with torch.inference_mode():
                states = self._lower(**padded.to(self._model.device)).last_hidden_state.float()
            vectors = (states / states.norm(dim=2, keepdim=True)).cpu().numpy()
            for ids, rows in zip(batch, vectors, strict=True):
                # The vocabulary lists its pieces from the commonest down.
                rarity = np.log(np.array(ids, dtype=np.float32) + 10) ** 2
                found[tuple(ids)] = Words(rows[: len(ids)], rarity)
        return [found[tuple(ids)] for ids in cut]

    def pieces(self, texts: Sequence[str]) -> Pieces:
        places: dict[int, int] = {}
        rows = []
        for start in range(0, len(texts), _BATCH):
            lowered = [text.lower() for text in texts[start : start + _BATCH]]
            with self._tokenizer_turn:
                cut = self._model.tokenizer(lowered, add_special_tokens=False, truncation=True)
            for ids in cut["input_ids"]:
                rows.append(np.array([places.setdefault(id_, len(places)) for id_ in ids or [0]]))
        vectors = self._table[list(places)].float() - self._centre
        return Pieces(rows, list(places), (vectors / vectors.norm(dim=1)[:, None]).cpu().numpy())


def _of_like_length(texts: list[list[int]]) -> Iterator[list[list[int]]]:
    """A batch is padded to its longest text."""
    batch: list[list[int]] = []
    for ids in sorted(texts, key=len):
        if sum(len(ids) - len(shorter) for shorter in batch) > _MOST_PADDING:
            yield batch
            batch = []
        batch.append(ids)
    yield batch


def embeddings_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def load_encoder(
    name: str = MODEL, announce: Callable[[Notice], object] = lambda _news: None
) -> Encoder:
    # Otherwise torch's threads spin while they wait: on busy cores, six times the work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        # Otherwise the hub is asked about every cached file, which stalls an offline machine.
        model = SentenceTransformer(name, local_files_only=True)
    except OSError:
        announce(notice("model.embeddings.downloading"))
        model = SentenceTransformer(name)
    model.eval().requires_grad_(False)
    # Twice as fast where the processor has the instructions, and far slower where it has not.
    if model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        model.to(torch.bfloat16)
    gc.freeze()  # or each full collection stops the event loop to walk torch's objects
    return Encoder(model)
