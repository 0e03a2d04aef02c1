"""SQLAlchemy Core statements, compiled for aiosqlite.

SQLAlchemy's own async engine would add over a millisecond to every event, so it does not run them. No column's type
converts a value: a boolean comes back as 0 or 1.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import ClauseElement, Select, Table, func, select
from sqlalchemy.dialects import sqlite

from foreman_daemon.core.text import storable

_DIALECT = sqlite.dialect(paramstyle="named")


class Query(NamedTuple):
    sql: str
    values: Mapping[str, Any]


Statement = ClauseElement | Query


class Prepared:
    """A statement that runs at most events, and so is compiled only once. Call it with its parameters."""

    def __init__(self, statement: ClauseElement) -> None:
        self._compiled = statement.compile(dialect=_DIALECT)

    def __call__(self, **values: Any) -> Query:
        return _query(self._compiled.string, self._compiled.construct_params(values))


def query_of(statement: Statement) -> Query:
    if isinstance(statement, Query):
        return statement
    compiled = statement.compile(dialect=_DIALECT, compile_kwargs={"render_postcompile": True})
    return _query(compiled.string, compiled.params)


def _query(sql: str, values: Mapping[str, Any] | None) -> Query:
    given = (values or {}).items()
    return Query(sql, {name: storable(each) if isinstance(each, str) else each for name, each in given})


def upsert(table: Table) -> sqlite.Insert:
    """Adds a row, or overwrites the one that has its primary key."""
    new = sqlite.insert(table)
    others = {column.name: new.excluded[column.name] for column in table.c if not column.primary_key}
    return new.on_conflict_do_update(index_elements=table.primary_key, set_=others)


def listed(values: Iterable[int | str]) -> Select[Any]:
    """For `in_`, where there may be more values than SQLite takes as parameters."""
    return select(func.json_each(json.dumps(list(values))).table_valued("value").c.value)


def json_of(model: BaseModel, exclude_defaults: bool = False) -> str:
    """For a column. pydantic's own writer refuses a model that holds a file's name which is not UTF-8."""
    try:
        return model.model_dump_json(exclude_defaults=exclude_defaults)
    except ValueError:
        return json.dumps(model.model_dump(mode="json", exclude_defaults=exclude_defaults), ensure_ascii=False)
