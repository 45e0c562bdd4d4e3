"""A process that fetches the local model and keeps `transformers serve` for as long as its parent.

It leads a process group of its own, and tells the parent how things stand as lines of JSON.
"""

import os
import re
import signal
import subprocess
import sys
import threading
from collections import deque

from engine.models.local_choice import CANDIDATES, choose
from engine.notice import ArbiterError, Notice, notice

SERVER = [sys.executable, "-P", "-m", "transformers.cli.transformers", "serve"]

_LISTENING = re.compile(r"INFO: +Uvicorn running on http://127\.0\.0\.1:(\d+)")


def _tell(news: Notice) -> None:
    print(news.model_dump_json(), flush=True)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    _end_group()


def _end_group() -> None:
    # Given its own id, this reaches nothing where the process does not lead a group.
    os.killpg(os.getpid(), signal.SIGKILL)


def _serve(name: str) -> None:
    """The server picks its own port: one picked for it could be another program's by then."""
    is_last_resort = name == CANDIDATES[-1].name
    _tell(notice("model.local.tiny" if is_last_resort else "model.local.starting", model=name))
    server = subprocess.Popen(
        [*SERVER, name, "--host", "127.0.0.1", "--port", "0", "--reasoning", "off"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        # Threads that spin while they wait slow everything down once the cores are shared.
        env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ, "HF_HUB_OFFLINE": "1"},
        text=True,
        errors="replace",
    )
    last = deque([""], maxlen=1)

    def read_log() -> None:
        for line in server.stderr or ():
            last.append(line)
            if found := _LISTENING.match(line):  # which it does once the model is loaded
                _tell(notice("model.local.ready", model=name, port=found[1]))

    reader = threading.Thread(target=read_log, daemon=True)
    reader.start()
    code = server.wait()
    reader.join(timeout=1)
    raise ArbiterError("model.local.crashed", reason=f"{last[0].strip()[:200]} (exit {code})")


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: _end_group())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _serve(choose(_tell, wanted=sys.argv[1]))
    except ArbiterError as error:
        _tell(error.notice)
    finally:
        _end_group()


if __name__ == "__main__":
    main()
