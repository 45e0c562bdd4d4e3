"""Which model to run on this machine, and fetching it."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
lazy from huggingface_hub import snapshot_download
lazy from tqdm.auto import tqdm

from engine.notice import ArbiterError, Notice, notice

_FILES = ["*.json", "*.safetensors", "*.txt", "*.jinja"]
_GIGABYTE = 2**30


@dataclass(frozen=True)
class Candidate:
    name: str
    gigabytes: float = 0  # of free memory, for the weights and a long prompt
    cores: int = 1  # with fewer, a check would take a quarter of an hour or more
    longest_reply: int = 1500  # tokens: a small model that loses its way writes until stopped


# Best first. The Qwen3 models are multilingual, Apache-2.0 and need no account.
CANDIDATES = (
    Candidate("Qwen/Qwen3-4B-Instruct-2507", gigabytes=11, cores=8),
    Candidate("Qwen/Qwen3-1.7B", gigabytes=6),
    Candidate("Qwen/Qwen3-0.6B", gigabytes=3, longest_reply=800),
    Candidate("HuggingFaceTB/SmolLM2-135M-Instruct", longest_reply=200),
)


def described(name: str) -> Candidate:
    return next((model for model in CANDIDATES if model.name == name), Candidate(name))


def choose(announce: Callable[[Notice], None], wanted: str = "") -> str:
    """The first candidate that is cached, or fits and can be downloaded."""
    for model in (Candidate(wanted),) if wanted else CANDIDATES:
        if is_cached(model.name):
            return model.name
        if fits(model):
            try:
                download(model.name, announce)
            except Exception:  # the hub passes on the errors of its HTTP library and of the disk
                announce(notice("model.local.skipped", model=model.name))
            else:
                return model.name
    raise ArbiterError("model.local.no_download")


def fits(model: Candidate) -> bool:
    memory = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # a container's limit, which psutil does not see
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory >= model.gigabytes * _GIGABYTE and (os.cpu_count() or 1) >= model.cores


def is_cached(name: str) -> bool:
    try:
        folder = snapshot_download(name, allow_patterns=_FILES, local_files_only=True)
    except OSError:
        return False
    return any(Path(str(folder)).glob("*.safetensors"))


def download(name: str, announce: Callable[[Notice], None]) -> None:
    files = snapshot_download(name, allow_patterns=_FILES, dry_run=True)
    total = sum(file.file_size or 0 for file in files if file.will_download) or 1
    bars = {}

    class Counted(tqdm):  # type: ignore[type-arg]
        def display(self, *_: object, **__: object) -> None:
            bars[id(self)] = self

    with ThreadPoolExecutor(1) as thread:
        fetching = thread.submit(snapshot_download, name, allow_patterns=_FILES, tqdm_class=Counted)
        told = -1
        while wait([fetching], timeout=0.5).not_done:
            percent = 5 * int(20 * max((bar.n for bar in bars.values()), default=0) / total)
            if told < percent <= 100:
                told, size = percent, total // 2**20
                announce(notice("model.local.downloading", model=name, percent=percent, size=size))
        fetching.result()
