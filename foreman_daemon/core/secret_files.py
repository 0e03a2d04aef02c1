"""Files whose text no model is shown. Redaction alone would miss a secret that looks like any other word."""

import re

WITHHELD = "(withheld: the name of the file suggests secrets)"
_SECRET_FILE = (
    r"(?i)(^|/)(\.env(?!\.(example|sample|template)$)(\.[^/]*|rc)?|\.(netrc|npmrc|pypirc|pgpass|git-credentials)"
    r"|id_(rsa|dsa|ecdsa|ed25519)|\.?(secrets?|credentials?|tokens?|passwords?)(\.(json|ya?ml|toml|ini|txt|xml|csv))?)$"
    r"|\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)$"
)


def suggests_secrets(path: str) -> bool:
    return bool(re.search(_SECRET_FILE, path[-300:]))
