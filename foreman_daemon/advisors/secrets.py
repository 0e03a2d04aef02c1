"""Keeps secrets out of evidence: those that look like one, and those that the caller's variables are known to hold."""

import re
from collections.abc import Mapping

from foreman_daemon.core.text import clip, excerpt

HIDDEN = "[redacted]"
WITHHELD = "(withheld: the name of the file suggests secrets)"
SHORTEST = 8  # A shorter value would match ordinary words.
_MARGIN = 4096  # Read beyond a cut, so that it never leaves half of a value unrecognised.

_SECRET_NAME = (
    r"(?i)(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|AUTH|COOKIE|(^|_)(PAT|PASS|DSN)|_PWD)(_|$)"
)
_SECRET_FILE = (
    r"(?i)(^|/)(\.env(?!\.(example|sample|template)$)(\.[^/]*|rc)?|\.(netrc|npmrc|pypirc|pgpass|git-credentials)"
    r"|id_(rsa|dsa|ecdsa|ed25519)|\.?(secrets?|credentials?|tokens?|passwords?)(\.(json|ya?ml|toml|ini|txt|xml|csv))?)$"
    r"|\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)$"
)


class Secrets:
    def __init__(self, variables: Mapping[str, str]) -> None:
        values = {value.strip() for name, value in variables.items() if re.search(_SECRET_NAME, name)}
        # A path says where a secret is kept, and evidence is full of paths.
        hidden = [value for value in values if len(value) >= SHORTEST and not re.fullmatch(r"~?/[a-z][^+=]*", value)]
        self._values = sorted(hidden, key=len, reverse=True)

    def clean(self, text: str, limit: int) -> str:
        """`excerpt`, without the caller's secret values, and fit to be encoded as UTF-8."""
        text = clip(text, limit + 2 * _MARGIN)
        for value in self._values:
            text = text.replace(value, HIDDEN)
        return excerpt(text, limit).encode(errors="replace").decode()


def suggests_secrets(path: str) -> bool:
    return bool(re.search(_SECRET_FILE, path[-300:]))
