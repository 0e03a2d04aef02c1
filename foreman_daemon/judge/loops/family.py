"""The loop rules, in the order of the docs."""

from foreman_daemon.judge.loops import memory, repeated_call, repeated_cycle, repeated_refusal, reverted_edit
from foreman_daemon.judge.rule import Family

FAMILY = Family(
    "loops",
    [repeated_call.RULE, reverted_edit.RULE, repeated_cycle.RULE, repeated_refusal.RULE],
    memory.remember,
    memory.settle,
)
