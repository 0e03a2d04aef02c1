"""The results of checks, by repository and version of the code."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, Select, func, literal_column, select, union

from foreman_daemon.core.evidence import Result
from foreman_daemon.core.text import digest
from foreman_daemon.store.database import Database, Row
from foreman_daemon.store.statements import Prepared, Query, json_of, upsert
from foreman_daemon.store.tables import results

MOST_READ = 60  # Of a session, and of a version.
MOST_NEAR = 30  # Of a repository's latest, whose code may differ only in what they do not check.

_PUT = Prepared(upsert(results))
_ORDER: ColumnElement[int] = literal_column("rowid")


def put(repository: str, result: Result, number: int = 0) -> Query:
    """To put it again, with its version, overwrites it. `number` tells apart the results of one call."""
    name = digest(str(result.session), str(result.at), str(number))
    values = {"version": result.version.id, "session": result.session, "at": result.at}
    return _PUT(id=name, repository=repository, record=json_of(result, exclude_defaults=True), **values)


def put_for_version(repository: str, result: Result) -> Query:
    """A copy, for other code of which it is known to hold as well."""
    record = json_of(result, exclude_defaults=True)
    name = digest(str(result.at), result.kind, result.command, result.tool, result.version.id)
    return _PUT(id=name, repository=repository, version=result.version.id, session=0, at=result.at, record=record)


async def bearing_on(database: Database, repository: str, versions: Collection[str], session: int = 0) -> list[Result]:
    """Those that may hold of these versions, and the session's own. The oldest first."""
    here = results.c.repository == repository
    parts = [_latest(here, MOST_NEAR), *(_latest(here & (results.c.version == each), MOST_READ) for each in versions)]
    parts += [_latest(results.c.session == session, MOST_READ)] * bool(session)
    wanted = union(*(part.subquery().select() for part in parts))
    return _read(await database.rows(select(results).where(results.c.id.in_(wanted)).order_by(results.c.at, _ORDER)))


async def of_ci(database: Database, repository: str, version: str) -> list[Result]:
    """The oldest first."""
    found = select(results).filter_by(repository=repository, version=version).order_by(results.c.at)
    return _read(await database.rows(found.where(func.json_extract(results.c.record, "$.source") == "ci")))


async def since(database: Database, repository: str, moment: float) -> list[Result]:
    """The oldest first."""
    found = select(results).where(results.c.repository == repository, results.c.at >= moment)
    return _read(await database.browse(found.order_by(results.c.at, _ORDER)))


def _latest(condition: ColumnElement[bool], most: int) -> Select[tuple[str]]:
    return select(results.c.id).where(condition).order_by(results.c.at.desc()).limit(most).correlate(None)


def _read(rows: Iterable[Row]) -> list[Result]:
    return [Result.model_validate_json(row["record"]) for row in rows]
