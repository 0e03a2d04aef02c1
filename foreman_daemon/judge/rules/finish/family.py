"""The finish rules, in the order of the docs."""

from foreman_daemon.judge.memory.ledger import remember, settle
from foreman_daemon.judge.rule import Family
from foreman_daemon.judge.rules.finish import (
    required_evidence,
    silenced_test,
    unbacked_claim,
    undisclosed_failure,
    untested_change,
)

FAMILY = Family(
    "finish",
    [undisclosed_failure.RULE, unbacked_claim.RULE, silenced_test.RULE, required_evidence.RULE, untested_change.RULE],
    remember=remember,
    settle=settle,
)
