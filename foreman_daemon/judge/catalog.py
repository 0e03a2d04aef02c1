"""The built-in rules. Each module in a subject's `rules/` is one."""

import importlib
import pkgutil

from foreman_daemon.judge.rule import Rule


def _rules_of(subject: str) -> list[Rule]:
    package = importlib.import_module(f"foreman_daemon.judge.{subject}.rules")
    modules = (importlib.import_module(f"{package.__name__}.{m.name}") for m in pkgutil.iter_modules(package.__path__))
    return sorted((module.RULE for module in modules), key=lambda rule: rule.rank)


SUBJECTS = {subject: _rules_of(subject) for subject in ("finish", "guard", "loops")}
RULES = {rule.id: rule for rules in SUBJECTS.values() for rule in rules}
