"""Puts questions to a model and collects what comes back. Whatever goes wrong is a question without a score."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from foreman_daemon.advisors.breaker import Resting
from foreman_daemon.advisors.catalogue import Responsibility
from foreman_daemon.advisors.evidence import Evidence
from foreman_daemon.advisors.fitting import Piece, batches, fit
from foreman_daemon.advisors.inquiry import Inquiry
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.service import Service
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.record import Consultation, Question
from foreman_daemon.core.responsibilities import EVIDENCE_KINDS, INSTRUCTIONS
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.store.budgets import BudgetSpent
from foreman_daemon.store.database import Database

QUESTION_LIMIT = 60_000

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Opinion:
    consultations: list[Consultation] = field(default_factory=list)
    spent: BudgetSpent | None = None

    @property
    def scores(self) -> dict[str, float]:
        return {q.name: q.score for asked in self.consultations for q in asked.questions if q.score is not None}

    @property
    def error(self) -> str:
        return next((asked.error for asked in self.consultations if asked.error), "")


Topic = tuple[Sequence[Question], Sequence[Piece]]  # Questions that share their evidence.


class Questioner:
    def __init__(self, database: Database) -> None:
        self._service = Service(database)

    async def assess(
        self, inquiry: Inquiry, evidence: Evidence, active: Iterable[Responsibility], opinion: Opinion | None = None
    ) -> Opinion:
        """Ask every check. Those that name the same evidence share a request, and none sees more than it names."""
        groups: dict[tuple[str, ...], list[Question]] = {}
        for responsibility in active:
            for name, check in responsibility.checks.items():
                question = Question(
                    name=responsibility.question_name(name), text=check.instructions, threshold=check.min_threshold
                )
                groups.setdefault(tuple(sorted(check.evidence)), []).append(question)

        def pieces(kinds: Sequence[str], questions: Sequence[Question]) -> list[Piece]:
            # A long instruction file is kept whole only for a check that is about it, or that picked it.
            named = set(kinds) != set(EVIDENCE_KINDS)
            return evidence.pieces(kinds, named or any(q.name.startswith(f"{INSTRUCTIONS}__") for q in questions))

        return await self.ask(inquiry, lambda: [(one, pieces(kinds, one)) for kinds, one in groups.items()], opinion)

    async def ask(
        self, inquiry: Inquiry, gather: Callable[[], Sequence[Topic]], opinion: Opinion | None = None
    ) -> Opinion:
        """`gather` runs in a thread. A caller that may cancel this gives the `opinion` to fill, to see what left."""
        opinion = opinion or Opinion()
        try:
            prepared = await asyncio.to_thread(lambda: [one for topic in gather() for one in _prepare(inquiry, *topic)])
            opinion.consultations = [consultation for consultation, _ in prepared]
            await asyncio.gather(*(self._send(inquiry, opinion, *one) for one in prepared if not one[0].error))
        except Exception as error:  # A stop responsibility must fail closed, and nothing else may fail at all.
            log.exception("could not ask the decision model")
            opinion.consultations.append(_blank(inquiry, error=f"internal error ({type(error).__name__}); see the log"))
        return opinion

    async def warm_up(self, model: Model) -> None:
        """Load what the first request needs. Nothing is sent."""
        with contextlib.suppress(Exception):  # That request will meet the same trouble, and report it.
            await self._service.pool(model.endpoint.route)

    async def close(self) -> None:
        await self._service.close()

    async def _send(self, inquiry: Inquiry, opinion: Opinion, consultation: Consultation, body: bytes) -> None:
        model, questions = inquiry.model, consultation.questions
        try:
            reply = await self._service.ask(inquiry, body, [q.name for q in questions])
        except ForemanError as error:
            consultation.error = str(error)
            if isinstance(error, BudgetSpent):
                opinion.spent = error
            if isinstance(error, BudgetSpent | Resting):
                consultation.evidence, consultation.request_bytes = None, 0
            return
        consultation.model, consultation.tokens = excerpt(reply.model, 100) or model.name, reply.tokens
        for question in questions:
            question.score = reply.scores.get(question.name)
        if missing := [question.name for question in questions if question.score is None]:
            consultation.error = f"{model.endpoint.host} gave no probability from 0 to 1 for {listing(missing)}"


def _prepare(
    inquiry: Inquiry, questions: Sequence[Question], pieces: Sequence[Piece]
) -> list[tuple[Consultation, bytes]]:
    model, prepared = inquiry.model, []
    for question in questions:
        question.text = excerpt(question.text, QUESTION_LIMIT)
    for batch in batches({question.name: question.text for question in questions}, model):
        consultation, body = _blank(inquiry, model.endpoint.fault), b""
        consultation.questions = [question for question in questions if question.name in batch]
        try:
            if not consultation.error:
                state = fit(pieces, batch, model, inquiry.purpose.usual_pair)
                body = model.provider.body(model.name, state, batch)
                consultation.evidence, consultation.request_bytes = state, len(body)
        except ForemanError as error:
            consultation.error = str(error)
        prepared.append((consultation, body))
    return prepared


def _blank(inquiry: Inquiry, error: str) -> Consultation:
    model = inquiry.model
    return Consultation(purpose=inquiry.purpose.name, provider=model.provider.name, model=model.name, error=error)
