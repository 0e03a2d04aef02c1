"""Secrets that their own shape, or the text around them, gives away.

Each repeat is bounded or cannot be entered twice over the same text, which keeps the time linear.
"""

from collections.abc import Callable

from foreman_daemon.core.redaction.patterns import MARK, compiled

_KNOWN = r"""(?x) (?:(?<![A-Za-z0-9_-])|(?<=\\[nt])) (?P<secret>
      sk-(?=[\w-]{0,80}[0-9A-Z])(?:(?:ant|proj|or|svcacct|admin|live|test)-[\w-]{16,}|[A-Za-z0-9_]{20}[\w-]*)
    | (?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}
    | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{22,} | gl(?:pat|rt|dt)-[\w-]{20,}
    | xox[abeprs]-[0-9][\w-]{9,} | xapp-[0-9][\w-]{9,}
    | A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{30,} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,}
    | (?:npm|hf|gsk|dop_v1|shpat)_[A-Za-z0-9]{30,} | (?:xai|pplx)-[A-Za-z0-9]{30,} | pypi-AgE[\w-]{20,}
    | SG\.[\w-]{16,64}\.[\w-]{16,} | hvs\.[\w-]{24,} | AGE-SECRET-KEY-1[A-Z0-9]{20,}
    | eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*){1,3} )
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
_SHORT_FLAG = r"""(?x)
    \b(?: curl\ (?:[^\n|;]{0,300}?\ )?(?:-u\ ?|--user[ =])["']?[\w.@-]{0,100}:
        | (?:mysql|mariadb)\w{0,5}\ (?:[^\n|;&]{0,200}?\ )?-p | sshpass\ -p\ ?+
        | redis-cli\ (?:[^\n|;&]{0,200}?\ )?-a[ ]
        | (?:docker|podman)\ login\ (?:[^\n|;&]{0,200}?\ )?-p\ )
    ["']?(?P<secret>(?![$\[])[^\s"']+)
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


def _hide(pattern: str) -> Callable[[str], str]:
    """Replaces the group `secret`, with which the pattern ends."""
    return lambda text: compiled(pattern).sub(lambda found: text[found.start() : found.start("secret")] + MARK, text)


def _hide_key_endings(text: str) -> str:
    """The lines before an END whose BEGIN was cut off."""
    *pieces, rest = compiled(f"(-----END{_KEY_LABEL})").split(text)
    for number in range(0, len(pieces), 2):
        if body := compiled(_KEY_END_BACKWARDS).match(pieces[number][::-1]):
            pieces[number] = pieces[number][: -body.end()] + MARK
    return "".join((*pieces, rest))


# Each step with its cues, in lower case: without one of them in the text, it has nothing to find.
STEPS: tuple[tuple[tuple[str, ...], Callable[[str], str]], ...] = (
    (("private key",), _hide(_KEY_START)),
    (("private key",), _hide_key_endings),
    (tuple(_KNOWN_CUES.split()), _hide(_KNOWN)),
    (("://",), _hide(_URL_PASSWORD)),
    (("://",), _hide(_URL_TOKEN)),
    (("hooks",), _hide(_WEBHOOK)),
    (("authorization",), _hide(_AUTHORIZATION)),
    (("bearer ",), _hide(_BEARER)),
    (("cookie:",), _hide(_COOKIE)),
    (("curl ", "mysql", "mariadb", "sshpass", "redis-cli", " login "), _hide(_SHORT_FLAG)),
    (("password '", "identified by"), _hide(_SQL_PASSWORD)),
    (("</pass", "</secret", "</api"), _hide(_XML_ELEMENT)),
    (("sig=", "signature="), _hide(_URL_SIGNATURE)),
    (("password", "passphrase", "secret", "token", "key"), _hide(_AFTER_ITS_NAME)),
)
