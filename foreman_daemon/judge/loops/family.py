"""The loops rules, in the order of the docs."""

from foreman_daemon.judge.rule import Family

FAMILY = Family("loops", [], remember=lambda case: None, settle=lambda case, verdict: None)
