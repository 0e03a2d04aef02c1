"""Counts requests to decision models. A request is counted before it leaves, so a crash can never overspend."""

import time
from functools import cache
from typing import NamedTuple

from sqlalchemy import Column, Float, Integer, Table, Text, bindparam, delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.responsibilities import BudgetSettings
from foreman_daemon.store.database import Database, Prepared, Transaction, query
from foreman_daemon.store.tables import metadata, session_column, session_parts, sessions

MOST_ANCESTORS = 32  # Ends the walk even if two sessions name each other as parent.

work_spending = Table(
    "work_spending",
    metadata,
    session_column(primary_key=True),
    Column("work", Integer, primary_key=True),
    Column("requests", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
)

day_spending = Table(
    "day_spending",
    metadata,
    Column("day", Text, primary_key=True),  # The daemon's local date.
    Column("requests", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
)

# A row for each endpoint whose last request failed.
outages = Table(
    "outages",
    metadata,
    Column("endpoint", Text, primary_key=True),
    Column("error", Text, nullable=False),
    Column("at", Float, nullable=False),
)


class Account(NamedTuple):
    """Who pays: a session's row, the number of its piece of work, and the day."""

    session: int
    work: int
    day: str


class Usage(NamedTuple):
    requests: int
    tokens: int


class Outage(NamedTuple):
    error: str
    at: float


class BudgetSpent(Unavailable):
    def __init__(self, setting: str, limit: int, occasion: str) -> None:
        super().__init__(f"the budget of {limit} {setting.replace('_', ' ')} is spent; raise budgets.{setting}")
        self.setting, self.occasion = setting, f"{occasion}:{limit}"


class _Statements:
    """Compiled on first use, so that a daemon with no model never pays for them."""

    def __init__(self) -> None:
        work, day, parent = work_spending.c, day_spending.c, sessions.alias()
        in_session, on_day = work.session == bindparam("row"), day.day == bindparam("today")
        in_work = in_session & (work.work == bindparam("number"))
        is_parent = (parent.c.client == sessions.c.parent_client) & (
            parent.c.session_id == sessions.c.parent_session_id
        )
        self.parent = Prepared(
            select(parent.c.id).outerjoin_from(sessions, parent, is_parent).where(sessions.c.id == bindparam("row"))
        )
        self.work_number = Prepared(
            select(func.json_extract(session_parts.c.state, "$.number")).where(
                session_parts.c.session == bindparam("row"), session_parts.c.name == "work"
            )
        )
        self.used = [
            Prepared(select(func.total(columns.requests), func.total(columns.tokens)).where(chosen))
            for columns, chosen in ((work, in_work), (work, in_session), (day, on_day))
        ]
        self.open_work = Prepared(insert(work_spending).on_conflict_do_nothing())
        self.open_day = Prepared(insert(day_spending).on_conflict_do_nothing())
        self.add = [
            Prepared(
                update(table)
                .where(chosen)
                .values(requests=table.c.requests + bindparam("more"), tokens=table.c.tokens + bindparam("billed"))
            )
            for table, chosen in ((work_spending, in_work), (day_spending, on_day))
        ]
        self.note_outage = Prepared(insert(outages).prefix_with("OR REPLACE"))
        self.end_outage = Prepared(delete(outages).where(outages.c.endpoint == bindparam("endpoint")))


_statements = cache(_Statements)


def today(now: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(now))


async def reserve(database: Database, account: Account, limits: BudgetSettings) -> Account:
    """Count one request, or raise `BudgetSpent`. Returns who paid: for a child of the crew, its top session."""

    def work(transaction: Transaction) -> Account:
        payer, sql = _payer(transaction, account), _statements()
        occasions = {"requests_per_work": payer.work, "requests_per_session": "", "requests_per_day": payer.day}
        for (setting, occasion), used in zip(occasions.items(), sql.used, strict=True):
            if transaction.rows(used(**_keys(payer)))[0][0] >= (limit := getattr(limits, setting)):
                raise BudgetSpent(setting, limit, str(occasion))
        transaction.run(sql.open_work(session=payer.session, work=payer.work, requests=0, tokens=0))
        transaction.run(sql.open_day(day=payer.day, requests=0, tokens=0))
        for add in sql.add:
            transaction.run(add(**_keys(payer), more=1, billed=0))
        return payer

    return await database.transact(work)


def _payer(transaction: Transaction, account: Account) -> Account:
    sql, row = _statements(), account.session
    for _ in range(MOST_ANCESTORS):
        found = transaction.rows(sql.parent(row=row))
        if not found:
            raise Unavailable("the session has expired")
        if found[0][0] is None:
            break
        row = found[0][0]
    if row == account.session:
        return account
    numbers = transaction.rows(sql.work_number(row=row))
    return Account(row, numbers[0][0] if numbers else 0, account.day)


def _keys(account: Account) -> dict[str, int | str]:
    return {"row": account.session, "number": account.work, "today": account.day}


async def note_answer(database: Database, payer: Account, endpoint: str, tokens: int) -> None:
    sql = _statements()
    billing = [add(**_keys(payer), more=0, billed=tokens) for add in sql.add]
    await database.commit([*billing, sql.end_outage(endpoint=endpoint)])


async def note_outage(database: Database, endpoint: str, outage: Outage) -> None:
    await database.commit([_statements().note_outage(endpoint=endpoint, **outage._asdict())])


async def outage_of(database: Database, endpoint: str) -> Outage | None:
    rows = await database.browse(query(select(outages.c.error, outages.c.at).where(outages.c.endpoint == endpoint)))
    return Outage(*rows[0]) if rows else None


async def day_usage(database: Database, day: str) -> Usage:
    columns = day_spending.c
    rows = await database.browse(query(select(columns.requests, columns.tokens).where(columns.day == day)))
    return Usage(*rows[0]) if rows else Usage(0, 0)


async def session_usage(database: Database, rows: list[int]) -> dict[int, tuple[Usage, Usage]]:
    """For each session that has spent anything: its current piece of work, and all of it."""
    spent = work_spending.c
    current = spent.work == func.json_extract(session_parts.c.state, "$.number")
    sums = [func.sum(spent.requests), func.sum(spent.tokens)]
    statement = (
        select(spent.session, *(func.coalesce(total.filter(current), 0) for total in sums), *sums)
        .join(session_parts, (session_parts.c.session == spent.session) & (session_parts.c.name == "work"))
        .where(spent.session.in_(rows))
        .group_by(spent.session)
    )
    return {row[0]: (Usage(*row[1:3]), Usage(*row[3:5])) for row in await database.browse(query(statement))}
