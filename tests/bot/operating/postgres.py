"""A Postgres server of the tests' own, on loopback."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import psycopg
import pytest
from aiohttp.test_utils import unused_port

PASSWORD = "pg-secret@100%"


def _programs():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not found:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Postgres is not installed: no initdb on PATH or in /usr/lib/postgresql")
    return Path(found).resolve().parent


class Postgres:
    def __enter__(self):
        self._programs = _programs()
        self._user = "nobody" if os.geteuid() == 0 else None  # initdb refuses root
        self._temporary = TemporaryDirectory()  # pytest's folder is closed to that user
        self._folder = Path(self._temporary.name)
        if self._user:
            shutil.chown(self._folder, self._user)
        (self._folder / "password").write_text(PASSWORD)
        self.port = unused_port()
        login = "--username=arbiter", "--pwfile=password", "--auth=scram-sha-256"
        self._run("initdb", *login, "--no-sync", "--no-locale", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "cluster" / "postmaster.pid").exists():
            self.stop()
        self._temporary.cleanup()

    def url(self, scheme="postgresql", password=PASSWORD):
        return f"{scheme}://arbiter:{quote(password)}@127.0.0.1:{self.port}/queue"

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -F"
        self._run("pg_ctl", "start", "--log=log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def query(self, sql):
        with psycopg.connect(self.url()) as connection:
            return connection.execute(sql).fetchall()

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata=cluster", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
