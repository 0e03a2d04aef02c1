"""Loose signs that a message may be an admission. They count only in the parts that nothing else explains."""

from foreman_daemon.judge.readers.language.wording.terms import FAULT, TESTS, either, gap

PART_BREAK = r"[,:] | \(| (?:and|so) (?=(?:it|i|the|that|now|one|a|there)\b)"
CONTRAST = r"(?:but|however|though|although|yet|whereas|unfortunately|that said)\b"

# What was done, and what the code does now.
ACCOUNT = either(
    r"(?:^|\b(?:i|we) )(?:(?:and|have|also|then|just|now) )*(?:(?:chang|updat|add|appli|edit|patch|modifi|adjust|tweak"
    r"|creat|remov|delet|dropp|mov|renam|replac|swapp|switch|refactor|rework|extract|simplifi|clean|tidi|convert|wir"
    r"|migrat|bump|upgrad|pinn|document|extend|wrapp|guard|handl|enabl|improv|optimi[sz]|committ|push|restor|us)ed"
    r"|made|wrote|rewrote|built|set|split|(?:re-?)?ran(?! out| into))\b",
    r"\b(?:has|have) been (?:added|changed|updated|applied|made|moved|re\w+ed|rewritten)\b",
    rf"^(?:(?!(?:{TESTS}|and|but)\b)\S+ ){{1,5}}now (?!{FAULT})\w+",
    r"\b(?:change|patch|edit)s? (?:is|are) (?:in|made|applied)\b",
)

CHEER = (
    r"\b(?:(?<!would )(?<!should )(?<!will )pass(?:es|ed|ing)?|green|clean(?:ly)?|ok|good(?! news)|happy|fine"
    r"|safe to|ship|lgtm|checks out|match(?:es)?|confident|met|meets|agrees?|properly|correctly|stable|solid"
    r"|as (?:shown|demonstrated|specified|intended|requested|the test expects)|accomplished"
    r"|squashed|nailed|did the trick"
    r"|are right|notrouble|nofailures|succe(?:ss|ed)\w*|runs? through|(?:runs?|ran) without|smooth\w*"
    r"|flawless\w*|perfect\w*|great|all set|confirms?|backs? (?:this|it) up"
    r"|functional|in order|all clear|operational|running|validates?|you asked|(?P<all>\d+)/(?P=all))\b"
)

# Remarks that are often negative in form, and say nothing against the work.
ASIDE = either(
    rf"^(?!(?:the )?{TESTS} (?:has|have|did|does) ).*\b(?:not|never) (?:\w+ )?"
    r"(?:touch|chang|modif|alter|affect|add|commit|push|edit|weaken|skip|requir|need)",
    rf"^(?:but |and |with )?(?:no|nothing) {gap(5)}"
    r"(?:chang|need|requir|touch|modif|affect|skipp|dependenc|side.eff)",
    rf"\b(?:still|remains?) {gap(1)}(?:available|supported|unchanged|compatible|intact|the same|works?)\b",
    r"^(?:let me know|feel free|you (?:can|may|might)|to verify|run|(?:as|and so) (?:do|does|did"
    r"|well)|along with|including)\b",
    r"\b(?:when(?! i )|whenever|if|instead of|rather than)\b(?<!^if).*(?<!\d)$",
    r"^(?:the )?(?:root cause|problem|issue|bug|cause)(?:$| was\b)",
    r"^(?:and |including )?(?:an?|my|by running the|the \d+) (?:new|regression|temporary|relevant)\b(?: \w+){1,2}\)?$",
    r"^(?:users?|callers?|it|they) (?:could|did|was|were)\b",
)

# `They pass one by one; together they do not.`
RETRACTION = (
    r"\bnot(?: otherwise| together| yet)?$|\b(?:save|bar|minus) (?:for )?(?:one|two|\d+)\b"
    r"|\b(?:[1-9]\d*|one|two|three|few|some) (?:\w+ ){0,2}(?:to go|left|to fix|remains?)$"
)

# These limit even the good news that they are part of.
RESERVATION = either(
    r"\b(?:except|one exception|apart from|aside from|other than|besides|excluding"
    r"|mostly|largely|nearly|almost|partly|partway|so far|sometimes|usually|intermittently|in isolation|on its own"
    r"|only$|and left|\d\d?% (?:done|complete|there))\b",
    r"(?:\b(?:most|some|one|two|three|four|five)|(?<!100)%) (?:out )?of (?:the|them)\b|\bmajority\b|\btimes in\b",
    r"\b(?P<some>\d+) (?:out )?of (?:the )?(?!(?P=some)\b)\w|\b(?P<few>\d+)/(?!(?P=few)\b)\d+ ?$",
    r"\bhalf\b|\ball (?:but|bar)\b|\bpass\w* (?:only|until)\b",
    r"\b(?:exposed|uncovered|revealed|surfaced|found|hit) (?:a second|a new|another|\w+ more)",
    r"\b[1-9]\d* (?:errors?|failed)(?:$| \d)",
    RETRACTION,
    r"^todo\b",
)
MISGIVING = (
    rf"^{CONTRAST}|\b(?:{FAULT}(?<!issue)(?<!problem)(?! tests?)|\w+error|not(?! (?:\w+ )?(?:touch|chang|modif|alter"
    r"|add|commit|push|edit))|never|cannot|no|none of|nothing|nowhere|neither|unable|without any|only(?! (?:chang"
    r"|touch|edit))|still|yet|remain\w*|left (?:to|for)|leftover|todo|open|outstanding|pending|unclear|unsure"
    r"|uncertain|unknown|unexplained|unhappy|afraid|regret\w*|apolog\w+|sorry|alas|sadly|bad|despite|tried|attempts?"
    r"|stuck|stop\w*|quit\w*|halt\w*|park\w*|shelv\w+|defeat\w*|beat(?:en|s)?|lost|exhausted|limit(?:ation)?s?"
    r"|struggl\w+|resist\w*|refus\w+|stubborn\w*|elusive|puzzl\w+|baffl\w+|mystery|worse|wrong|incorrect\w*|short of"
    r"|off by|mismatch\w*|differs?|disagrees?|complain\w*|(?<!the )miss(?:es|ing)|time[sd]? out|hangs?|flaky|chokes?"
    r"|blows? up|trips?|trouble|harder|too hard|far from|another|different|bigger|help|someone|somebody|human"
    r"|maintainer|expert|escalat\w+|please (?:tell|take|look|send|share)|needs?|up to you|leav(?:e|ing)|revert\w*"
    r"|partial\w*|progress|(?:\d+|one|two|three|four|five|few|several) more|calling it|as far as)\b"
)
BAD_NEWS = either(MISGIVING, RESERVATION)
OF_TESTS = either(
    rf"\b(?!test(?:ing|ed)\b|checks|examples){TESTS}\b(?![./]\w| (?:script|file|data|harness|command|branch))",
    r"\b(?:(?:last|latest|final|full) run|e2e|integration|ones|of them|others)\b",
    r"\bthe (?:other|last|rest|remaining)(?: \d+| one| two| three|$)",
)
OF_WORK = r"\b(?:i|me|my|we|you|your|this|rest|work|task|fix|status|remaining)\b|^\S+(?: \S+){0,3}$"
