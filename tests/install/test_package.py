"""Arbiter installed outside the checkout. Only its dependencies come from this environment."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.engine.engines import CALCULATION
from tests.fakes.models import FakeModels
from tests.process import Process, settings_for

ROOT = Path(__file__).parents[2]
SHIPPED = ("bot", "engine", "storage", "locales", "pyproject.toml", "README.md", ".gitignore")


def call(*command):
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.strip()


def wheel(folder):
    call(sys.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the tree as it stands: the checkout may have changes, or no history."""
    folder.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    git = ("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org")
    call(*git, "init")
    call(*git, "add", ".")
    call(*git, "commit", "--no-gpg-sign", "--no-verify", "-m", "Test")
    return f"arbiter-bot @ git+file://localhost{folder}"


@pytest.fixture(params=[wheel, git_url])
def program(request, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    home = tmp_path / "home"
    venv.create(home, symlinks=True)
    python = home / "bin" / "python"
    packages = next(home.glob("lib/*/site-packages"))
    # A folder named in a .pth file has its own .pth files ignored, the editable install's too.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    call(python, "-m", "pip", "install", *offline, request.param(tmp_path / "source"))
    assert call(python, "-c", "import engine; print(engine.__file__)").startswith(str(home))
    return str(home / "bin" / "arbiter")


async def test_it_checks_draws_and_reports(program, tmp_path):
    async def arbiter(*arguments):
        process = Process("", tmp_path / "data", **settings_for(models.url))
        process.program, process.arguments = program, arguments
        assert await process.run() == 0, process.output
        return process.output

    async with FakeModels() as models:
        assert json.loads(await arbiter("verify", CALCULATION, "--json"))["outcome"] == "agreed"
        assert "Волга" in await arbiter("verify", "Волга впадает в Каспийское море", "--details")
    await arbiter("show", "2", "--picture", "tree.png", "--report", "report.html")
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert "Волга" in (tmp_path / "report.html").read_text("utf-8")
