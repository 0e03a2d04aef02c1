"""Secrets that their own shape, or the text around them, gives away.

Each repeat is bounded or cannot be entered twice over the same text, which keeps the time linear.
"""

from collections.abc import Callable, Iterator

from foreman_daemon.core.redaction.patterns import Span, compiled

_KNOWN = r"""(?x) (?:(?<![A-Za-z0-9])|(?=gh[pousr]_[A-Za-z0-9]{36}|github_pat_|glpat-|sk-ant-|sk-proj-|AKIA))
    (?P<secret>
      sk-(?=[\w-]{0,80}[0-9A-Z])(?:(?:ant|proj|or|svcacct|admin|live|test)-[\w-]{16,}|[A-Za-z0-9_]{20}[\w-]*)
    | (?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}
    | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{22,} | gl(?:pat|rt|dt)-[\w-]{20,}
    | xox[abeprs]-[0-9][\w-]{9,} | xapp-[0-9][\w-]{9,}
    | A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{30,} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,}
    | (?:npm|hf|gsk|dop_v1|shpat)_[A-Za-z0-9]{30,} | (?:xai|pplx)-[A-Za-z0-9]{30,} | pypi-AgE[\w-]{20,}
    | SG\.[\w-]{16,64}\.[\w-]{16,} | hvs\.[\w-]{24,} | AGE-SECRET-KEY-1[A-Z0-9]{20,}
    | eyJ(?:(?![_-]eyJ)[\w-]){8,}+\.[\w-]{8,}+(?:\.[\w-]*){1,3} )
"""
_KNOWN_CUES = """sk- k_live_ k_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- xox xapp- akia asia
    aiza ya29. gocspx- npm_ hf_ gsk_ dop_v1_ shpat_ xai- pplx- pypi-age sg. hvs. age-secret eyj"""

_KEY_LABEL = r"[A-Z0-9\ ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----"
# Between its lines a key may have escapes, quotes, a diff's signs or line numbers. A short line is its last, or cut.
_KEY_START = rf"""(?x) -----BEGIN{_KEY_LABEL} (?P<secret>
    (?: (?:[\s"',+>#-]|\\[nr]|\d{{1,6}}[\t:→]){{0,40}}+
        (?: (?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{{0,100}} | [A-Za-z0-9+/=]{{16,}}+
          | [A-Za-z0-9+/=]{{1,15}}+(?=(?:[\s"',+]|\\[nr]){{0,40}}+(?:-{{5,6}}END|=[\w+/]{{4}}\s|\[\.|\Z)) ) )++ )
"""
_GAP, _BASE64 = r"(?:[\s+]|[nr]\\){0,40}+", r"(?:(?![nr]\\)[A-Za-z0-9+/=])"
_KEY_END_BACKWARDS = rf"""(?x) (?:{_GAP}{_BASE64}{{1,15}}+(?!{_BASE64}))? (?:{_GAP}{_BASE64}{{16,}}+)++
    (?:{_GAP}{_BASE64}++(?=\ \]\.))?
"""

_URL_PASSWORD = r"""://[^\s/:@"'\[]{0,200}+:(?P<secret>(?![$<{\[]|\d{1,5}[/?])[^\s/"']{1,300}(?=@[\w\[]))"""
_URL_TOKEN = r"://(?P<secret>[A-Za-z0-9]{32,200}+(?=@))"
_WEBHOOK = r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?P<secret>[\w/-]{20,})"
_AUTHORIZATION = r"""(?ix) authorization\\?["']?\]?[ ]{0,4}[:=,][ ]{0,4}\\?["']?
    (?: (?:bearer|basic|token|bot|apikey)[ ]{1,4} | (?=[\w.~+/=-]{0,40}\d)(?=[\w.~+/=-]{16}) )
    (?P<secret>[\w.~+/=-]{4,})
"""
_BEARER = r"(?i)\bbearer (?P<secret>(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{12,})"
_COOKIE = r"""(?i)\bcookie: (?P<secret>[\w.-]{1,100}=(?![$<{])[^\n"'\\]{8,})"""
# The words between a program and its flag. They end at the next such command, so none is read twice.
_NO_COMMAND = r"(?!\b(?:curl|mysql\w{0,5}|mariadb\w{0,5}|redis-cli|mongo\w{0,7}|login)\ )"
_WORDS = rf"""(?>'(?:{_NO_COMMAND}[^'])*+'|"(?:{_NO_COMMAND}[^"])*+"|{_NO_COMMAND}(?!&&)[^\n|;]){{0,2000}}?"""
_BETWEEN = rf"(?:{_WORDS}\ |[^\n|;&]{{0,200}}?\ )??"
_SHORT_FLAG = rf"""(?x)
    \b(?: curl\ {_BETWEEN}(?:-[a-zA-Z]{{0,4}}[uU]\ ?|--(?:proxy-)?user[ =])["']?[\w.@-]{{0,100}}:
        | (?:mysql|mariadb)\w{{0,5}}\ {_BETWEEN}-p | sshpass\ -p\ ?+
        | redis-cli\ {_BETWEEN}-a[ ]
        | (?:(?:docker|podman|registry|az|oc)\ login|mongo(?:sh|dump|restore)?)\ {_BETWEEN}-p\ )
    ["']?(?P<secret>(?![$\[]|\\\s)[^\s"']+)
"""
_SQL_PASSWORD = (
    r"""(?i)\b(?:with (?:encrypted |login )?password|identified by) '(?P<secret>(?![$<{%\[])[^'\n]{3,200}+(?='))"""
)
_XML_ELEMENT = r"(?i)<(?:password|passphrase|secret|api_?key)>(?P<secret>(?![$\[{])[^<\s]{3,200}+(?=</))"
_URL_SIGNATURE = r"(?i)[?&](?:sig|x-amz-signature|x-goog-signature)=(?P<secret>[\w%+/=-]{16,})"
# With no sign between a name and its value, as in prose, the value has to look made up: letters and digits, mixed.
_AFTER_ITS_NAME = r"""(?ix) (?:password|passphrase|secret|token|api[ _-]?key)
    (?: [ ](?:is:?[ ])?["'`]? | ["'],[ ]?["'] )
    (?P<secret> (?=[a-z!@#%^*+-]{0,40}+\d{1,40}+[!@#%^*+]?[a-z]|[a-z]{1,40}+\d{1,40}+(?![\w-]))
                [\w!@#%^*+-]{8,}+(?![./(=]\S) )
"""
# A YAML block, a wrapped assignment, or Kubernetes' `name:` and `value:`. Here too the value has to look made up.
_BELOW_ITS_NAME = r"""(?ix) (?:password|passphrase|secret|token|(?:api|access|secret|private)[_-]?key) ["']?
    (?: [ ]?[:=][ ]{0,4}(?:[|>][+-]?|\(|\"\"\")? \r?\n[+-]?[ \t]{1,40}+ | \r?\n[+-]?[ ]{1,40}+value:[ ] ) ["']?
    (?P<secret> (?=[a-z!@#%^*+/_-]{0,40}+\d{1,40}+[!@#%^*+]?[a-z]|[a-z]{1,40}+\d{1,40}+(?![\w-]))
                [\w!@#%^*+/-]{8,}+={0,2}+ (?=["']|[ \t]{0,40}+(?:\#|\r?\n|\Z)) )
"""


def _find(pattern: str) -> Callable[[str], Iterator[Span]]:
    return lambda text: (found.span("secret") for found in compiled(pattern).finditer(text))


def _find_key_endings(text: str) -> Iterator[Span]:
    """The lines before an END whose BEGIN was cut off."""
    done = 0
    for end in compiled(f"-----END{_KEY_LABEL}").finditer(text):
        before, done = text[done : end.start()], end.end()
        if not compiled(_KEY_START).search(before) and (body := compiled(_KEY_END_BACKWARDS).match(before[::-1])):
            yield end.start() - body.end(), end.start()


# A step has cues, in lower case: without one of them in the text, it has nothing to find.
Step = tuple[tuple[str, ...], Callable[[str], Iterator[Span]]]
SHORT_FLAGS: Step = (("curl ", "mysql", "mariadb", "sshpass", "redis-cli", "mongo", " login "), _find(_SHORT_FLAG))
STEPS: tuple[Step, ...] = (
    (("private key",), _find(_KEY_START)),
    (("private key",), _find_key_endings),
    (tuple(_KNOWN_CUES.split()), _find(_KNOWN)),
    (("://",), _find(_URL_PASSWORD)),
    (("://",), _find(_URL_TOKEN)),
    (("hooks",), _find(_WEBHOOK)),
    (("authorization",), _find(_AUTHORIZATION)),
    (("bearer ",), _find(_BEARER)),
    (("cookie:",), _find(_COOKIE)),
    SHORT_FLAGS,
    (("password '", "identified by"), _find(_SQL_PASSWORD)),
    (("</pass", "</secret", "</api"), _find(_XML_ELEMENT)),
    (("sig=", "signature="), _find(_URL_SIGNATURE)),
    (("password", "passphrase", "secret", "token", "key"), _find(_AFTER_ITS_NAME)),
    (("password", "passphrase", "secret", "token", "key"), _find(_BELOW_ITS_NAME)),
)
