"""The loop rules, in the order of the docs."""

from foreman_daemon.judge.memory import loops as memory
from foreman_daemon.judge.rule import Family
from foreman_daemon.judge.rules.loops import repeated_call, repeated_cycle, repeated_refusal, reverted_edit

FAMILY = Family(
    "loops",
    [repeated_call.RULE, reverted_edit.RULE, repeated_cycle.RULE, repeated_refusal.RULE],
    memory.remember,
    memory.settle,
)
