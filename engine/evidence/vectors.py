"""Keep a document's embeddings between runs, in a form that tells nothing without the document."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

KEEP_SECONDS = 24 * 3600
CAPACITY = 200_000_000


@dataclass(frozen=True)
class VectorStore:
    """Text can be partly recovered from embeddings, so a file is masked by the text's own hash.

    It is only a cache: a missing file or a full disk costs time and nothing else.
    """

    folder: Path
    model: str
    capacity: int = CAPACITY

    def get(self, sentences: Sequence[str], width: int) -> NDArray[np.float16] | None:
        try:
            masked = np.fromfile(self._path(sentences), np.uint8)
        except OSError:
            return None
        if (
            len(masked) != len(sentences) * width * 2
        ):  # cut short by a crash, or still being written
            return None
        return self._flip(masked, sentences).view(np.float16).reshape(-1, width)

    def put(self, sentences: Sequence[str], vectors: NDArray[np.float16]) -> None:
        with suppress(OSError):
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._flip(vectors.ravel().view(np.uint8), sentences).tofile(self._path(sentences))
        self.prune()

    def prune(self) -> None:
        room = self.capacity
        with suppress(OSError):
            files = [(path.stat(), path) for path in self.folder.iterdir()]
            for facts, path in sorted(files, key=lambda file: -file[0].st_mtime):
                room -= facts.st_size
                if room < 0 or facts.st_mtime < time.time() - KEEP_SECONDS:
                    path.unlink(missing_ok=True)

    def _path(self, sentences: Sequence[str]) -> Path:
        return self.folder / self._hash("name", sentences, 32).hex()

    def _flip(self, content: NDArray[np.uint8], sentences: Sequence[str]) -> NDArray[np.uint8]:
        return content ^ np.frombuffer(self._hash("mask", sentences, len(content)), np.uint8)

    def _hash(self, purpose: str, sentences: Sequence[str], length: int) -> bytes:
        text = "\0".join((purpose, self.model, *sentences))
        return hashlib.shake_256(text.encode(errors="replace")).digest(length)
