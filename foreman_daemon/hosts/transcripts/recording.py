"""A file of JSON lines, plain or gzipped, or a SQLite database, and the runs that are read from it."""

import codecs
import gzip
import io
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from sqlalchemy import Select, column, select, table

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Event, Json
from foreman_daemon.hosts.wire import read_document
from foreman_daemon.store.statements import query_of

DOCUMENT_LIMIT = 64 * 2**20
TABLES = "sqlite_tables"
_GZIP = b"\x1f\x8b"
_SQLITE = b"SQLite format 3\0"


class Moment(NamedTuple):
    event: Event
    line: int
    cwd: str | None = None  # Where it differs from the run's.


@dataclass(frozen=True, slots=True)
class RecordedRun:
    id: str
    cwd: str
    moments: Iterable[Moment]  # Read them before the next run.
    home: str | None = None  # When it was not recorded on this machine.


@dataclass
class Recording:
    file: BinaryIO
    progress: Callable[[int], None] = lambda position: None
    faults: dict[int, str] = field(default_factory=dict)  # By line.
    path: str = ""

    def documents(self, most_lines: int | None = None) -> Iterator[tuple[int, Json]]:
        """Each line that can be read, with its number, from the start of the file. A database lists its tables."""
        self.file.seek(0)
        start = self.file.read(len(_SQLITE))
        self.file.seek(0)
        if start == _SQLITE:
            yield 0, {TABLES: [name for (name,) in self.rows(select(table("sqlite_master", column("name"))))]}
            return
        packed = start.startswith(_GZIP)
        number = 0
        lines = gzip.GzipFile(fileobj=self.file) if packed else self.file
        try:
            for number, line in enumerate(islice(lines, most_lines), 1):
                self.progress(self.file.tell())
                if number == 1 and line.strip().removeprefix(codecs.BOM_UTF8) == b"{":
                    line += lines.read(DOCUMENT_LIMIT)  # One document, spread over the whole file.
                if line.strip():
                    with self.line(number):
                        yield number, read_document(line)
        except (OSError, EOFError, zlib.error) as error:
            self.faults[number + 1] = f"the file cannot be read from here on: {error}"

    def rows(self, statement: Select[*tuple[Any, ...]]) -> list[Any]:
        """From a database, which its host may be using. It is only read."""
        query = query_of(statement)
        try:
            with closing(sqlite3.connect(f"{Path(self.path).absolute().as_uri()}?mode=ro", uri=True)) as database:
                return database.execute(query.sql, query.values).fetchall()
        except sqlite3.Error as error:
            raise Invalid(f"the database cannot be read: {error}") from None

    @contextmanager
    def line(self, number: int) -> Iterator[None]:
        """A line that turns out to be invalid is noted, and loses no other."""
        try:
            yield
        except Invalid as error:
            self.faults[number] = str(error).replace("the input", "the line")


@contextmanager
def opened(path: str, progress: Callable[[int], None]) -> Iterator[Recording]:
    with open(path, "rb") as file:
        # A reader goes through the file more than once, which a pipe does not allow.
        yield Recording(file if file.seekable() else io.BytesIO(file.read()), progress, path=path)
