"""Counts requests to decision models. A request is counted before it leaves, so a crash can never overspend."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Table, Update, delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.responsibilities import BudgetSettings
from foreman_daemon.store.database import Connection, Database
from foreman_daemon.store.statements import upsert
from foreman_daemon.store.tables import day_spending, outages, session_parts, sessions, work_spending

MOST_ANCESTORS = 32  # Ends the walk even if two sessions name each other as parent.
_WORK_NUMBER = func.json_extract(session_parts.c.state, "$.number")  # In the part named "work".


class Account(NamedTuple):
    """Who pays: a session's row, the number of its piece of work, and the day."""

    session: int
    work: int
    day: str


@dataclass(frozen=True, slots=True)
class Usage:
    requests: int
    tokens: int


class Outage(NamedTuple):
    error: str
    at: float


class BudgetSpent(Unavailable):
    def __init__(self, setting: str, limit: int, occasion: str) -> None:
        super().__init__(f"the budget of {limit} {setting.replace('_', ' ')} is spent; raise budgets.{setting}")
        self.setting, self.occasion = setting, f"{occasion}:{limit}"


def today(now: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(now))


async def reserve(database: Database, account: Account, limits: BudgetSettings) -> Account:
    """Count one request, or raise `BudgetSpent`. Returns who paid: for a child of the crew, its top session."""
    of_work, of_day = select(func.total(work_spending.c.requests)), select(func.total(day_spending.c.requests))
    async with database.writing() as connection:
        payer = await _payer(connection, account)
        for setting, used, occasion in (
            ("requests_per_work", of_work.filter_by(session=payer.session, work=payer.work), str(payer.work)),
            ("requests_per_session", of_work.filter_by(session=payer.session), ""),
            ("requests_per_day", of_day.filter_by(day=payer.day), payer.day),
        ):
            if (await connection.run(used))[0][0] >= (limit := getattr(limits, setting)):
                raise BudgetSpent(setting, limit, occasion)
        for table, key in _rows_of(payer):
            await connection.run(insert(table).values(requests=0, tokens=0, **key).on_conflict_do_nothing())
        for statement in _bill(payer, "requests", 1):
            await connection.run(statement)
    return payer


async def _payer(connection: Connection, account: Account) -> Account:
    parent, row = sessions.alias(), account.session
    is_parent = (parent.c.client == sessions.c.parent_client) & (parent.c.session_id == sessions.c.parent_session_id)
    parents = select(parent.c.id).outerjoin_from(sessions, parent, is_parent)
    for _ in range(MOST_ANCESTORS):
        found = await connection.run(parents.where(sessions.c.id == row))
        if not found:
            raise Unavailable("the session has expired")
        if found[0][0] is None:
            break
        row = found[0][0]
    if row == account.session:
        return account
    numbers = await connection.run(select(_WORK_NUMBER).filter_by(session=row, name="work"))
    return Account(row, numbers[0][0] if numbers else 0, account.day)


def _rows_of(payer: Account) -> list[tuple[Table, dict[str, int | str]]]:
    return [(work_spending, {"session": payer.session, "work": payer.work}), (day_spending, {"day": payer.day})]


def _bill(payer: Account, column: str, amount: int) -> list[Update]:
    return [update(table).filter_by(**key).values({column: table.c[column] + amount}) for table, key in _rows_of(payer)]


async def note_answer(database: Database, payer: Account, endpoint: str, tokens: int) -> None:
    await database.commit([*_bill(payer, "tokens", tokens), delete(outages).filter_by(endpoint=endpoint)])


async def note_outage(database: Database, endpoint: str, outage: Outage) -> None:
    await database.commit([upsert(outages).values(endpoint=endpoint, **outage._asdict())])


async def outage_of(database: Database, endpoint: str) -> Outage | None:
    rows = await database.browse(select(*outages.c["error", "at"]).filter_by(endpoint=endpoint))
    return Outage(*rows[0]) if rows else None


async def day_usage(database: Database, day: str) -> Usage:
    rows = await database.browse(select(*day_spending.c["requests", "tokens"]).filter_by(day=day))
    return Usage(*rows[0]) if rows else Usage(0, 0)


async def session_usage(database: Database, rows: list[int]) -> dict[int, tuple[Usage, Usage]]:
    """For each session that has spent anything: its current piece of work, and all of it."""
    spent = work_spending.c
    whole = [func.sum(spent.requests), func.sum(spent.tokens)]
    current = [func.coalesce(each.filter(spent.work == _WORK_NUMBER), 0) for each in whole]
    found = await database.browse(
        select(spent.session, *current, *whole)
        .join_from(work_spending, session_parts, session_parts.c.session == spent.session)
        .where(session_parts.c.name == "work", spent.session.in_(rows))
        .group_by(spent.session)
    )
    return {row[0]: (Usage(*row[1:3]), Usage(*row[3:5])) for row in found}
