"""The finish rules, in the order of the docs."""

from foreman_daemon.judge.finish import (
    required_evidence,
    silenced_test,
    unbacked_claim,
    undisclosed_failure,
    untested_change,
)
from foreman_daemon.judge.finish.memory import remember, settle
from foreman_daemon.judge.rule import Family

FAMILY = Family(
    "finish",
    [undisclosed_failure.RULE, unbacked_claim.RULE, silenced_test.RULE, required_evidence.RULE, untested_change.RULE],
    remember=remember,
    settle=settle,
)
