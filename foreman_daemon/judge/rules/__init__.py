"""The built-in rules. Each module in these folders that has a `RULE` is one."""

import importlib
import pkgutil

from foreman_daemon.judge.rule import Rule


def _rules_in(family: str) -> list[Rule]:
    package = importlib.import_module(f"{__name__}.{family}")
    modules = (importlib.import_module(f"{package.__name__}.{m.name}") for m in pkgutil.iter_modules(package.__path__))
    return sorted((module.RULE for module in modules if hasattr(module, "RULE")), key=lambda rule: rule.rank)


FAMILIES = {family: _rules_in(family) for family in ("finish", "guard", "loops")}
RULES = {rule.id: rule for rules in FAMILIES.values() for rule in rules}
