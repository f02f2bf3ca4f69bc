"""What the tests of damaged files, bad disks and backups share."""

import contextlib
import ctypes
import os
import pathlib
import resource
import shutil
import sqlite3
import tempfile

from harness import wait_until
from past import PastCase

SECTOR = 512
PAGE = 4096


def obey_file_modes():
    """Run in a child before exec: takes from root the power to write in a read-only folder."""
    drop_from_bounding_set, dac_override = 24, 1
    if os.geteuid() == 0 and ctypes.CDLL(None).prctl(drop_from_bounding_set, dac_override, 0, 0, 0) != 0:
        raise OSError("cannot drop CAP_DAC_OVERRIDE")


def limit_file_size(server, size):
    """To the server, a limit of 0 is a full disk."""
    _, hard = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))


def overwrite(file, at, data):
    with file.open("r+b") as opened:
        opened.seek(at)
        opened.write(data)


def lose_sector(file, at):
    overwrite(file, at - at % SECTOR, bytes(SECTOR))


def flip_bit(file, at, bit=4):
    overwrite(file, at, bytes([file.read_bytes()[at] ^ bit]))


def cut_off(file, count):
    os.truncate(file, file.stat().st_size - count)


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read_closed(file, statement):
    """Asks a database that has no log, and makes no file beside it."""
    with contextlib.closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
        return database.execute(statement).fetchall()


class DiskCase(PastCase):
    @property
    def database(self):
        return self.data / "state.db"

    def backups(self):
        """The oldest is first."""
        return sorted(self.data.glob("backups/[0-9]*"))

    def set_aside(self):
        return sorted(path.name for path in self.data.glob("damaged-*"))

    def start_and_back_up(self, *arguments, **options):
        """Starts a server, and waits for the backup that it takes."""
        earlier = set(self.backups())
        server = self.start(*arguments, **options)
        wait_until(lambda: set(self.backups()) - earlier, lambda: f"a backup:\n{server.log}")
        return server

    def pages_of(self, name, kind="leaf"):
        """Where the pages of a table or an index begin in the file, in the order of their rows."""
        return [at for (at,) in read_closed(self.database, f"SELECT pgoffset FROM dbstat WHERE name = '{name}' "
                                                           f"AND pagetype LIKE '{kind}' ORDER BY path")]

    def find_in(self, name, text, kind="%"):
        """Where `text` first is among the rows of a table."""
        whole = self.database.read_bytes()
        return next(at for page in self.pages_of(name, kind) if (at := whole.find(text, page, page + PAGE)) >= 0)

    def use_copy_of(self, data):
        """Goes on with a fresh copy of a data folder."""
        self.data = shutil.copytree(data, pathlib.Path(tempfile.mkdtemp(dir=self.folder), "data"))
