"""The `run` script, with stand-ins for pip and for the machine."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ("bash", "cat", "cksum", "dirname", "tail", "tee")


class Clone:
    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / ".venv" / "bin"
        self.bin.mkdir(parents=True)
        for name in ("run", "pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, folder)
        for name in TOOLS:
            (self.bin / name).symlink_to(shutil.which(name))
        self.program("uname", "echo Linux")
        self.program("python", "")
        self.program("arbiter", 'echo "$# words: $*"')
        self.pip_fails_on("nothing at all")

    def program(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def pip_fails_on(self, *words):
        patterns = "|".join(f'*"{word}"*' for word in words)
        refusal = f'case "$*" in {patterns}) echo "ERROR: no way"; exit 1;; esac'
        self.program("pip", f'echo "$*" >>"{self.folder}/asked"; echo Collecting; {refusal}')

    @property
    def asked(self):
        return (self.folder / "asked").read_text().splitlines()

    def run(self):
        command = [self.folder / "run", "verify", "A claim"]
        return subprocess.run(command, env={"PATH": self.bin}, capture_output=True, text=True)


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "my clone")


def test_it_installs_once_for_each_set_of_pins_and_keeps_stdout_clean(clone):
    first, second = clone.run(), clone.run()
    assert first.stdout == second.stdout == "2 words: verify A claim\n"
    assert (len(first.stderr.splitlines()), second.stderr) == (1, "")
    (clone.folder / "constraints.txt").write_text("torch==3")
    clone.run()
    assert sum("--editable" in line for line in clone.asked) == 2


@pytest.mark.parametrize(
    ("failing", "program", "tries_cpu_index"),
    [
        (["nothing at all"], None, False),
        (["--no-index"], None, True),
        (["--no-index", "whl/cpu"], None, True),
        (["--no-index"], ("nvidia-smi", ""), False),
        (["--no-index"], ("uname", "echo Darwin"), False),
    ],
    ids=["at hand", "fetched", "unreachable", "nvidia", "macos"],
)
def test_cpu_torch_is_preferred_and_never_required(clone, failing, program, tries_cpu_index):
    clone.pip_fails_on(*failing)
    if program:
        clone.program(*program)
    assert clone.run().returncode == 0
    assert any("whl/cpu" in line for line in clone.asked) == tries_cpu_index
    assert "--editable" in clone.asked[-1]


def test_an_environment_of_an_older_python_is_made_anew_only_with_a_recent_one(clone):
    clone.program("python", "exit 1")
    refused = clone.run()
    assert (refused.returncode, "needs Python 3.15" in refused.stderr) == (1, True)
    clone.program("python3.15", f'echo "$*" >>"{clone.folder}/asked"')
    assert clone.run().returncode == 0
    assert f"-m venv --clear {clone.folder}/.venv" in clone.asked


def test_a_failed_installation_says_why_and_is_tried_again(clone):
    clone.pip_fails_on("--editable")
    for ended in (clone.run(), clone.run()):
        assert (ended.returncode, ended.stdout) == (1, "")
        assert "ERROR: no way" in ended.stderr
