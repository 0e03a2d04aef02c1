import html
import json
import re
from contextvars import copy_context
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.core.known_secrets import learn_secrets
from foreman_daemon.core.redaction import MARK, redact, redact_json
from foreman_daemon.core.redaction.credentials import find_credentials
from foreman_daemon.core.text import excerpt

# Secrets are put together here, so that no scanner takes this file for a leak.
S = "q7Zr2Lm9" + "Xw4Tb8Nc" * 4
LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
PREFIXES = "sk- sk-proj- sk-ant-api03- sk_live_ ghp_ ghs_ github_pat_ glpat- AIza npm_ hf_"
SHAPES = [
    *(prefix + S for prefix in PREFIXES.split()),
    "xoxb-" + "1234567890-" + S,
    "AKIA" + "Q7ZR2LM9XW4TB8NC",
    f"eyJ{S}.eyJ{S}.{S}",
]
AROUND = [
    "CREATE USER app WITH PASSWORD '@';",
    "create user app identified by '@'",
    "<server><password>@</password></server>",
    "redis-cli -h db -a @ ping",
    "curl -H 'Authorization: Bearer @' https://example.invalid",
    'curl -H "authorization: basic @" x',
    '{"Authorization": "token @"}',
    "curl -H 'X-Api-Key: @' x",
    "curl -sS -u admin:@ x",
    "export DB_PASSWORD=@",
    "PGPASSWORD=@ psql -h db",
    "docker run -e API_TOKEN=@ app",
    "STRIPE_KEY='@'",
    "db_pass=@",
    'client_secret = "@"',
    'password: str = "@"',
    "  password: @",
    "  - password: @ # prod",
    '{"apiKey": "@", "user": "ann"}',
    '{"password":"@"}',
    r"{\"password\": \"@\"}",
    "os.environ['SECRET_KEY'] = '@'",
    "connect(host, password='@')",
    "tool --password @ --verbose",
    "tool --api-key=@",
    "tool --token '@'",
    "mysql -u root -p@ shop",
    "sshpass -p @ ssh box",
    "docker login -u ann -p @",
    "https://example.invalid/a?access_token=@&page=2",
    "Server=db;Password=@;",
    "//registry.example.invalid/:_authToken=@",
    "aws configure set aws_secret_access_key @",
    "+SECRET_KEY_BASE=@\r\n",
]
INNOCENT = [
    "the token is invalid, and the password is required",
    "the token is base64-encoded; see token src2/lexer.py",
    "<password>${env.PASSWORD}</password>",
    '["token", "position"]',
    "git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
    "sha256:" + "9f86d081884c7d659a2feaa0c55ad015" * 2,
    "id=123e4567-e89b-12d3-a456-426614174000",
    "FAILED tests/test_auth.py::test_token - AssertionError",
    "tests/test_auth.py::test_password: PASSED",
    "test_reset_password (auth.tests.Views) ... ok",
    "--- PASS: TestToken (0.00s)",
    "# pass: 12",
    "src/secret:12:import os",
    "src/token.py:12: error",
    "pip install sk-learn-contrib-something-long && cat task-0123456789abcdefghijklmnop",
    "token = next(tokens)",
    "token = tokens[0]",
    "self.token = token",
    "password = self.password",
    "password = request.form['password']",
    "login(user, password=password)",
    "login(password=raw, token=None)",
    "def login(password: str, token: Token | None = None):",
    "    token: Token",
    "  password: string;",
    "if token == 'begin':",
    "const token = await fetchToken();",
    "tokens.map(token => token.value)",
    'input("Password: ") + "again"',
    "max_tokens=100000",
    'eos_token = "</s>"',
    "PRIMARY_KEY=id_of_row",
    "sorted(rows, key=len)",
    "export API_KEY=$OTHER_KEY",
    'TOKEN="$(cat token.txt)"',
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "API_KEY=<your key>",
    "API_KEY=",
    'SECRET_KEY = os.environ["SECRET_KEY"]',
    "GOOGLE_APPLICATION_CREDENTIALS=/home/ann/key.json",
    "PWD=/home/ann OLDPWD=/tmp",
    "SyntaxError: Unexpected token: punc",
    "error: invalid token: expected a name",
    "curl -H 'Authorization: Bearer $TOKEN' x",
    "the bearer of bad news",
    'grep "class .*Token" ast.py && echo ---secret file---',
    "def hash(self, secret=None):",
    'SESSION_KEY = "_auth_user_id"',
    "usage: tool --token TOKEN --password-stdin",
    "http://localhost:3000/a@b ssh://git@example.invalid:22/x git@example.invalid:a/b.git",
    "postgres://app:${PASSWORD}@db/shop",
    "mysql -u root -p shop; mkdir -pv a",
    f"grep -r '{BEGIN}' . && echo found",
]


@pytest.mark.parametrize("secret", SHAPES)
def test_known_shapes(secret):
    assert redact(f"use {secret}, please") == f"use {MARK}, please"


@pytest.mark.parametrize("secret", [S, "hunter2", "swordfish"])
@pytest.mark.parametrize("around", AROUND)
def test_what_surrounds_a_secret_gives_it_away_and_is_kept(around, secret):
    hidden = around.replace("@", MARK)
    assert redact(around.replace("@", secret)) == hidden
    assert redact(hidden) == hidden


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("postgres://app:s3cret@db/shop", f"postgres://app:{MARK}@db/shop"),
        (f"Deploy it. My API key is {S}.", f"Deploy it. My API key is {MARK}."),
        ("machine db login ann password hunter22", f"machine db login ann password {MARK}"),
        (f"ENV API_TOKEN {S}", f"ENV API_TOKEN {MARK}"),
        (f'os.getenv("API_KEY", "{S}")', f'os.getenv("API_KEY", "{MARK}")'),
        (f"https://example.invalid/a?v=1&sig={S}&b=2", f"https://example.invalid/a?v=1&sig={MARK}&b=2"),
        ("redis://:p@ss@db:6379", f"redis://:{MARK}@db:6379"),
        (f"https://{S}@example.invalid/a.git", f"https://{MARK}@example.invalid/a.git"),
        ('PASSWORD="correct horse \\" battery" run', f'PASSWORD="{MARK}" run'),
        ("password: correct horse battery\nuser: ann", f"password: {MARK}\nuser: ann"),
        ("DB_PASSWORD=p@ss(w0rd!#", f"DB_PASSWORD={MARK}"),
        ("password = Tr0ub4dor&3", f"password = {MARK}"),
        ("API_TOKEN=abc123; make", f"API_TOKEN={MARK}; make"),
        ("DB_PASSWORD=abc;d'ef\r\nB=2", f"DB_PASSWORD={MARK}\r\nB=2"),
        (r'"A=1\nAPI_TOKEN=abc123\nB=2"', rf'"A=1\nAPI_TOKEN={MARK}\nB=2"'),
        (f'token = "{S * 200}" ok', f'token = "{MARK}" ok'),
        (f"a\n{BEGIN}\n{LINE}\n{LINE}\nQ7==\n{END}\nb", f"a\n{BEGIN}{MARK}\n{END}\nb"),
        (f"{BEGIN}\n{LINE}\nMIIE", BEGIN + MARK),
        (f"{BEGIN}\n{LINE}\nand so on", f"{BEGIN}{MARK}\nand so on"),
        (f"cut here\n{LINE}\n{LINE}\nQ7==\n{END}", f"cut here\n{MARK}{END}"),
    ],
)
def test_the_whole_secret_goes(text, hidden):
    assert redact(text) == hidden
    assert redact(hidden) == hidden


@pytest.mark.parametrize("dress", [str, json.dumps, lambda key: key.replace("\n", "\r\n+  ")])
@pytest.mark.parametrize("limit", [200, 1000, 20_000])
def test_a_private_key_is_hidden_however_it_is_cut(dress, limit):
    key = dress("\n".join([BEGIN, "Proc-Type: 4,ENCRYPTED", "", *[LINE] * 200, "Q7==", END]))
    assert LINE[:12] not in excerpt(key, limit)


@pytest.mark.parametrize("text", INNOCENT)
def test_code_names_and_references_are_left_alone(text):
    assert redact(text) == text


def coloured(text):
    return "".join(f"\x1b[01;3{at % 8}m\x1b[K{text[at : at + 5]}\x1b[m" for at in range(0, len(text), 5))


DRESSES = {
    "coloured": coloured,
    "coloured in JSON": lambda text: json.dumps(coloured(text)),
    "JSON": lambda text: json.dumps(f"first\n{text}\nlast"),
    "JSON twice": lambda text: json.dumps(json.dumps({"log": f"first\n{text}"})),
    "JSON for HTML": lambda text: json.dumps(text).replace("/", "\\/").replace("=", "\\u003d").replace("<", "\\u003c"),
    "repr": lambda text: repr(text.encode()),
    "URL": lambda text: quote(text, safe=""),
    "URL twice": lambda text: quote(quote(text)),
    "HTML": html.escape,
    "continued": lambda text: text.replace(" -", " \\\n    -"),
    "continued, CRLF, in JSON": lambda text: json.dumps(text.replace(" -", " \\\r\n\t-")),
}


@pytest.mark.parametrize("dress", DRESSES)
def test_no_colour_or_escape_hides_a_secret(dress):
    texts = [*(around.replace("@", S) for around in AROUND), *SHAPES[:-2], f"postgres://app:{S}@db/shop"]
    hidden = [redact(DRESSES[dress](text)) for text in texts]
    assert [text for text in hidden if MARK not in text or re.search("Zr2|Tb8|Xw4", text)] == []


@pytest.mark.parametrize("dress", DRESSES)
def test_the_callers_own_secret_is_found_in_any_dress(dress):
    def hidden():
        learn_secrets({"DB_PASSWORD": 'Zr2/"Tb8\\é&=Xw4'})
        return redact(DRESSES[dress]('tried Zr2/"Tb8\\é&=Xw4 twice'))

    assert not re.search("Zr2|Tb8|Xw4", copy_context().run(hidden))


@pytest.mark.parametrize(
    "around",
    [
        "FAILED test_a.py::test_login[ann-@] - assert 0",
        "--- FAIL: TestLogin/with_@ (0.00s)",
        "\x1b[31m@\x1b[0m",
    ],
)
@pytest.mark.parametrize("secret", SHAPES)
def test_only_the_key_goes_from_a_test_id_or_a_colour(around, secret):
    assert redact(around.replace("@", secret)) == around.replace("@", MARK)


@pytest.mark.parametrize(
    "around",
    [
        "password: >-\n  @\nuser: ann",
        'API_KEY = (\n    "@"\n)',
        "- name: DB_PASSWORD\n  value: @",
        "tool --password \\\n  @ --verbose",
        "docker login -u ann `\n  -p @",
        "mysql -h mysql -p@",
        "curl x" + " \\\n  -H 'Accept: text/html; q=1'" * 30 + " \\\n  -su ann:@",
    ],
)
def test_a_value_on_a_later_line(around):
    assert redact(around.replace("@", S)) == around.replace("@", MARK)


def test_colour_makes_no_secret_of_code():
    assert [text for text in map(coloured, INNOCENT) if redact(text) != text] == []


def test_credentials_are_found_by_kind_and_line():
    text = f"a = 'ghp_{S}'\r\n\n{BEGIN}\n{LINE}\n{END}\nb = '{SHAPES[-2]}'"
    assert find_credentials(text) == [("GitHub token", 1), ("private key", 3), ("AWS access key", 6)]


def test_examples_are_no_credentials():
    examples = ["AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + "x" * 36, "ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789"]
    examples += ["sk-proj-your-key-goes-here-and-nowhere-else", f"sk_test_{S}", SHAPES[-1], f"{BEGIN}\n...\n{END}"]
    assert find_credentials("\n".join([*examples, *INNOCENT])) == []


def test_json_keeps_its_shape():
    value = {"env": {"db_password": "two words", "max_tokens": 5}, "argv": ["x", "--token", "abc"], "l": [1, SHAPES[0]]}
    assert redact_json(value) == {
        "env": {"db_password": MARK, "max_tokens": 5},
        "argv": ["x", "--token", MARK],
        "l": [1, MARK],
    }


PIECES = [*"\"'=: \n\\@/&;(-", "password", "API_KEY", "--token", "Bearer ", "Authorization", "://", "abc123", "word"]
PIECES += ["\x1b[1m", "%3D", "\\n", "&quot;", "curl -u a:"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from([*PIECES, BEGIN, END, LINE, MARK, SHAPES[0]]) | st.text(max_size=3), max_size=14))
def test_a_second_pass_changes_nothing(pieces):
    once = redact("".join(pieces))
    assert redact(once) == once
