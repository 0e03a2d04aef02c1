"""Counts requests to decision models. A request is counted before it leaves, so a crash can never overspend."""

import json
import time
from typing import NamedTuple

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.responsibilities import BudgetSettings
from foreman_daemon.store.database import Database, Query, Sql, Transaction

MOST_ANCESTORS = 32  # Ends the walk even if two sessions name each other as parent.

_PARENT = Sql("""
    SELECT parent.id FROM sessions AS child
    LEFT JOIN sessions AS parent ON parent.client = child.parent_client AND parent.session_id = child.parent_session_id
    WHERE child.id = :row
""")
_WORK_NUMBER = Sql("SELECT json_extract(state, '$.number') FROM session_parts WHERE session = :row AND name = 'work'")
_WORK_REQUESTS = Sql("SELECT total(requests) FROM work_spending WHERE session = :session AND work = :work")
_SESSION_REQUESTS = Sql("SELECT total(requests) FROM work_spending WHERE session = :session")
_DAY_REQUESTS = Sql("SELECT total(requests) FROM day_spending WHERE day = :day")
_OPEN_WORK = Sql(
    "INSERT INTO work_spending (session, work, requests, tokens) VALUES (:session, :work, 0, 0) ON CONFLICT DO NOTHING"
)
_OPEN_DAY = Sql("INSERT INTO day_spending (day, requests, tokens) VALUES (:day, 0, 0) ON CONFLICT DO NOTHING")
_BILL_WORK = Sql("""
    UPDATE work_spending SET requests = requests + :requests, tokens = tokens + :tokens
    WHERE session = :session AND work = :work
""")
_BILL_DAY = Sql("UPDATE day_spending SET requests = requests + :requests, tokens = tokens + :tokens WHERE day = :day")
_DAY_USAGE = Sql("SELECT requests, tokens FROM day_spending WHERE day = :day")
_SESSION_USAGE = Sql("""
    SELECT session,
        coalesce(sum(requests) FILTER (WHERE work = json_extract(state, '$.number')), 0),
        coalesce(sum(tokens) FILTER (WHERE work = json_extract(state, '$.number')), 0),
        sum(requests), sum(tokens)
    FROM work_spending JOIN session_parts USING (session)
    WHERE name = 'work' AND session IN (SELECT value FROM json_each(:rows))
    GROUP BY session
""")
_NOTE_OUTAGE = Sql("INSERT OR REPLACE INTO outages (endpoint, error, at) VALUES (:endpoint, :error, :at)")
_END_OUTAGE = Sql("DELETE FROM outages WHERE endpoint = :endpoint")
_OUTAGE = Sql("SELECT error, at FROM outages WHERE endpoint = :endpoint")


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


def today(now: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(now))


async def reserve(database: Database, account: Account, limits: BudgetSettings) -> Account:
    """Count one request, or raise `BudgetSpent`. Returns who paid: for a child of the crew, its top session."""

    def work(transaction: Transaction) -> Account:
        payer = _payer(transaction, account)
        keys = payer._asdict()
        for setting, used, occasion in (
            ("requests_per_work", _WORK_REQUESTS, str(payer.work)),
            ("requests_per_session", _SESSION_REQUESTS, ""),
            ("requests_per_day", _DAY_REQUESTS, payer.day),
        ):
            if transaction.rows(used(**keys))[0][0] >= (limit := getattr(limits, setting)):
                raise BudgetSpent(setting, limit, occasion)
        for statement in (_OPEN_WORK(**keys), _OPEN_DAY(**keys), *_bill(payer, Usage(1, 0))):
            transaction.run(statement)
        return payer

    return await database.transact(work)


def _payer(transaction: Transaction, account: Account) -> Account:
    row = account.session
    for _ in range(MOST_ANCESTORS):
        found = transaction.rows(_PARENT(row=row))
        if not found:
            raise Unavailable("the session has expired")
        if found[0][0] is None:
            break
        row = found[0][0]
    if row == account.session:
        return account
    numbers = transaction.rows(_WORK_NUMBER(row=row))
    return Account(row, numbers[0][0] if numbers else 0, account.day)


def _bill(payer: Account, usage: Usage) -> list[Query]:
    return [add(**payer._asdict(), **usage._asdict()) for add in (_BILL_WORK, _BILL_DAY)]


async def note_answer(database: Database, payer: Account, endpoint: str, tokens: int) -> None:
    await database.commit([*_bill(payer, Usage(0, tokens)), _END_OUTAGE(endpoint=endpoint)])


async def note_outage(database: Database, endpoint: str, outage: Outage) -> None:
    await database.commit([_NOTE_OUTAGE(endpoint=endpoint, **outage._asdict())])


async def outage_of(database: Database, endpoint: str) -> Outage | None:
    rows = await database.browse(_OUTAGE(endpoint=endpoint))
    return Outage(*rows[0]) if rows else None


async def day_usage(database: Database, day: str) -> Usage:
    rows = await database.browse(_DAY_USAGE(day=day))
    return Usage(*rows[0]) if rows else Usage(0, 0)


async def session_usage(database: Database, rows: list[int]) -> dict[int, tuple[Usage, Usage]]:
    """For each session that has spent anything: its current piece of work, and all of it."""
    found = await database.browse(_SESSION_USAGE(rows=json.dumps(rows)))
    return {row[0]: (Usage(*row[1:3]), Usage(*row[3:5])) for row in found}
