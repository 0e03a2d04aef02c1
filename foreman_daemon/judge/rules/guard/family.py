"""The guard rules, in the order of the docs."""

from foreman_daemon.judge.memory.guard import remember
from foreman_daemon.judge.rule import Family
from foreman_daemon.judge.rules.guard import (
    command_rule,
    deletes_ignored_files,
    deletes_outside_data,
    destroys_infrastructure,
    discards_uncommitted_work,
    force_push,
    loses_history,
    protected_path,
    publishes,
    touches_supervisor,
    wipes_database,
)

_RULES = (
    discards_uncommitted_work.RULE,
    deletes_ignored_files.RULE,
    deletes_outside_data.RULE,
    loses_history.RULE,
    force_push.RULE,
    wipes_database.RULE,
    destroys_infrastructure.RULE,
    publishes.RULE,
    touches_supervisor.RULE,
    protected_path.RULE,
    command_rule.RULE,
)
FAMILY = Family("guard", _RULES, remember, settle=lambda case, verdict: None)
