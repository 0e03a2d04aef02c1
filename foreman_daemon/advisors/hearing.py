"""What every opinion leaves behind: its record, its scores, and a word to the user when the model is out of reach."""

from foreman_daemon.advisors.questioner import Opinion
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Prompt
from foreman_daemon.core.state import without_entry

_FALLBACK = "The embedded judge works alone meanwhile; a stop or escalate responsibility lets only reads through."


def take_in(case: Case, opinion: Opinion) -> None:
    memory = case.advice
    case.detail.consultations += opinion.consultations
    if not isinstance(case.event, Prompt):
        memory.scores = {**memory.scores, **opinion.scores}
    if opinion.spent:
        _tell_once(case, opinion.spent.setting, opinion.spent.occasion, f"{opinion.spent} in config.toml")
    elif opinion.scores:
        memory.told = without_entry(memory.told, "outage")
    elif opinion.error and isinstance(case.event, Prompt):  # In mid-run an outage interrupts nobody: `status` shows it.
        _tell_once(case, "outage", "", f"the decision model is not answering: {opinion.error}")


def _tell_once(case: Case, trouble: str, occasion: str, text: str) -> None:
    told = case.advice.told
    if told.get(trouble) != occasion:
        case.advice.told = {**told, trouble: occasion}
        case.notices.append(f"foreman: {text}. {_FALLBACK}")
