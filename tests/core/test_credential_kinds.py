"""Every kind of credential is found, so none is hidden by the quick look that comes first."""

import random
import string

from foreman_daemon.core.redaction import credentials

RANDOM = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=64))
STARTS = "ghp_ ghr_ github_pat_ glpat- gldt- sk-ant-api03- sk-proj- rk_live_ xoxb-1- GOCSPX- npm_ pypi-AgE hf_"
SAMPLES = [
    *(start + RANDOM for start in STARTS.split()),
    *(start + RANDOM[:16].upper() for start in ("AKIA", "ASIA")),
    *(f"{scheme}://me:{RANDOM}@db.example.invalid" for scheme in ("postgresql", "mysql", "mongodb", "redis", "amqp")),
    f"hooks.slack.com/services/T12345678/B12345678/{RANDOM}",
    f"AIza{RANDOM[:35]}",
    f"SG.{RANDOM[:22]}.{RANDOM[:43]}",
    f"-----BEGIN PRIVATE KEY-----\n{RANDOM}",
]


def test_each_kind_is_found():
    found = [credentials.find_credentials(sample) for sample in SAMPLES]
    assert all(found) and {each[0].kind for each in found} == credentials._KINDS.keys()
