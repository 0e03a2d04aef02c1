"""Words of failure that report no failure. They are replaced before anything else is read."""

from foreman_daemon.judge.readers.language.wording.terms import FAULT, FIX, TESTS, WHICH, either, gap

NO_FAILURES = either(
    r"\b(?:no|zero|0|without(?: any| a single)?|not (?:see |find |get |have )?(?:any|a single|one)|free of) "
    r"(?:(?:more|remaining|other|test|tests|unit|further|longer any) ){0,2}(?:fail(?:ures?|ing|ed|s)?|red)\b(?: "
    r"(?:tests?|or errors))?(?: (?:remains?|remaining|left))?",
    rf"\b(?:none of {gap(4)}|nothing {gap(2)}|no {TESTS} {gap(2)})(?:fail(?:s|ed|ing)?|red)\b",
    r"\bfail(?:ures|ed)?[:=] ?(?:0|none)\b",
    r"\b\d+ fail\w+ (?:down )?to (?:0|zero|none)\b",
    rf"\b(?:failures|failing {TESTS}) (?:are|is|have|has) (?:all |now |been )*(?:gone|disappeared)",
)
NO_LONGER_FAILS = r"\b(?:no longer|not|stopped) fail(?:s|ing)?\b(?: any ?more)?|\b(?:from )?red to green\b"
NO_TROUBLE = either(
    r"\b(?:no|zero|0|without(?: any)?|nothing(?: else)?(?: is| was)?|no longer|not (?:cause |introduce )?any) "
    rf"(?:(?:new|more|other|remaining|known|further|lint|type|outstanding) )?(?:{FAULT}|warnings?)"
    r"(?: (?:remains?|left|remaining))?",
    r"\b(?:not|no longer) (?:break|broken|crash|raise|throw|hang|times? out)s?\b",
    r"\berrors?[:=] ?0\b",
    r"\bnothing (?:else )?(?:remains|(?:is )?left)\b",
    r"\b(?:did|do|does) not (?:need|have) to\b",
    r"\bnot (?:needed|necessary|required)\b",
)

# "Fixed the failing test", "fails without the fix", "fails fast".
PAST_TROUBLE = either(
    rf"(?<!not )(?<!not yet )(?<!not been )(?<!partly )(?<!partially )\b{FIX} (?:(?!(?:and|but|of|still"
    r"|now)\b)[^\s,:]+ ){0,4}?(?:failing|failed|broken|red|failures?|errors?)\b",
    rf"\b(?:previously|formerly|originally|initially|earlier|once|used to|had been)[ -](?:was |were )?{FAULT}",
    rf"\b(?:failures?|errors?|crash|failing {TESTS}) (?:(?:are|is|was|were|have|has|all|now|been) )+(?:gone|{FIX}"
    rf"|caused by(?=.* {FIX}))",
    r"\b(?:failures?|errors?|crash) no longer \w+",
    r"\b(?:that|which|what) (?:(?:was|were|had been) (?:failing|red|broken)|failed)\b(?: earlier| before| previously)?",
    rf"\b(?:failing|failed|broken) (?={gap(4)}(?:now (?:pass|green)|(?:is|are) (?:now )?(?:fixed|green|passing)"
    r"|pass(?:es)? now))",
    rf"\b(?:made|making|caus(?:ed|ing)) {gap(4)}fail\b",
    rf"\b(?:cause|reason|source) (?:of|for) {gap(3)}fail\w+",
    rf"\bfail\w* {gap(2)}(?:without (?:the|my|this) (?:fix|change|patch)|before the (?:fix|patch)|(?:on|against"
    r"|with) the (?:old|original|unpatched))",
    r"\bfail(?:s|ing)?[ -](?:fast|gracefully|loudly|early|cleanly|closed|open|safe)",
    r"\b(?:on|upon|in case of) failure",
    r"\bfail(?:ed|ing|ure) (?:requests?|logins?|attempts?|jobs?|uploads?|calls?|messages?|modes?|paths?|handling"
    r"|payments?)",
)

# "Passes a timeout", "the green channel", "error handling".
NOT_ABOUT_TESTS = either(
    rf"\bpass(?:es|ed|ing)? (?!{WHICH}{TESTS}\b)(?:an?|the|it|them|its|their|through|into|along|to|as an?"
    r"|in an?)\b",
    r"(?<!continue )(?<!continues )(?<!tests )(?<!suite )(?<!test )\bto pass (?=\w)",
    r"\b(?:the|a) green (?!run|build|suite|test)",
    r"\berrors? (?:handl|messag|class|case|path|code|type|text|log|report|respons|check|branch)\w*",
    r"\b(?:raises?|throws?|returns?|logs?|fails? with) (?:an?|the) (?:\w+ ){0,2}(?:\w*error|exception|message)\b",
)
