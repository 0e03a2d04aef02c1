"""Secrets whose shape leaves no doubt, for telling someone that a file holds one.

Redaction may take too much. This may not, so it asks for each issuer's whole format, and passes over examples.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from foreman_daemon.core.redaction.patterns import compiled

# The group is the part that is random. JWTs and keys for a test mode are missing: tests are full of harmless ones.
_KINDS = {
    "AWS access key": r"A[KS]IA([A-Z0-9]{16})(?![A-Za-z0-9])",
    "GitHub token": r"(?:gh[pousr]_(?=[A-Za-z0-9]{36})|github_pat_(?=\w{60}))(\w+)",
    "GitLab token": r"gl(?:pat|rt|dt)-([\w-]{20,})",
    "Anthropic key": r"sk-ant-[a-z]{3,5}\d\d-([\w-]{32,})",
    "OpenAI key": r"sk-(?:(?:proj|svcacct|admin)-(?=[\w-]{32})|(?=[A-Za-z0-9]{48}))([\w-]+)",
    "Stripe live key": r"[sr]k_live_([A-Za-z0-9]{24,})",
    "Slack token": r"xox[abeprs]-(?:\d{1,15}-){1,3}([A-Za-z0-9]{20,})",
    "Slack webhook": r"hooks\.slack\.com/services/T\w{8,12}/B\w{8,12}/([A-Za-z0-9]{24})",
    "Google key": r"(?:AIza(?=[\w-]{35}(?![\w-]))|GOCSPX-(?=[\w-]{28}))([\w-]+)",
    "npm token": r"npm_([A-Za-z0-9]{36,})",
    "PyPI token": r"pypi-AgE([\w-]{50,})",
    "Hugging Face token": r"hf_([A-Za-z0-9]{34,})",
    "SendGrid key": r"SG\.[\w-]{22}\.([\w-]{43})",
    "database password": (  # A long and random one, for a host that is not this machine or a container beside it.
        r"(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?)://[\w.-]{0,64}:(?=\w*\d)(?=\w*[A-Z])(?=\w*[a-z])"
        r"(?![^@\s]*(?i:pass|secret))([\w%!*+-]{12,128})@(?!127\.|0\.0|host\.docker)[\w-]+\."
    ),
    "private key": r"-----BEGIN[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,200}?([A-Za-z0-9+/]{60})",
}
# Every pattern above holds one of these. Looking for them is many times faster, and almost no text has any.
_SIGNS = (
    "AKIA ASIA ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- sk- k_live_ xox hooks.slack AIza GOCSPX- npm_ "
    "pypi-AgE hf_ SG. postgres mysql mongodb redis amqp -----BEGIN"
)
_PLACEHOLDER = r"(?i)example|sample|placeholder|dummy|redacted|changeme|replace|xxxxx|(?-i:your|YOUR|fake|FAKE)"
_LEAST_VARIETY = 8


class Credential(NamedTuple):
    kind: str
    line: int  # From 1.


def find_credentials(text: str) -> list[Credential]:
    """In the order of the text. The values are not returned, so the result may be stored."""
    if not any(sign in text for sign in _SIGNS.split()):
        return []
    places = sorted(
        (found.start(), kind)
        for kind, pattern in _KINDS.items()
        for found in compiled(pattern).finditer(text)
        if _is_real(found)
    )
    credentials, line, counted = [], 1, 0
    for start, kind in places:
        line, counted = line + text.count("\n", counted, start), start
        credentials.append(Credential(kind, line))
    return credentials


def _is_real(found: re.Match[str]) -> bool:
    value, before = found[1][:200], found.string[max(0, found.start() - 1) : found.start()]
    in_order = sum(ord(second) - ord(first) in (0, 1) for first, second in pairwise(value))
    is_random = len(set(value)) >= _LEAST_VARIETY and in_order < len(value) * 0.6
    return is_random and not before.isalnum() and not compiled(_PLACEHOLDER).search(value)
