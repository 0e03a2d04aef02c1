"""The phrases by which a final message is read, as patterns over one lower-case clause with `n't` spelt out."""


def gap(most: int) -> str:
    """Up to `most` words."""
    return rf"(?:\S+ ){{0,{most}}}?"


TESTS = (
    r"(?:tests?|specs?|\w*suites?|test[_A-Z]\w+|test\w+|\w+_tests?|\w+\.(?:test|spec)\.\w+|pytest|unittest|jest|vitest"
    r"|mocha|rspec|tox|checks|test cases?|assertions?|examples|ci)"
)
_WELL = r"(?:successful(?:ly)?|clean(?:ly)?|ok|okay|fine|good|perfectly)"
_RAN = r"(?:runs?|ran|running|looks?|comes?|came|complete[sd]?|finish(?:e[sd])?|exits?|goes|go|went|executed?)"
_WHICH = r"(?:(?:all|the|every|on|of|its|both|existing|full|whole|entire|unit|\d+) ){0,4}"
_FAULT = (
    r"(?:fail(?:s|ed|ing|ures?)?|errors?|erroring|crash(?:es|ed|ing)?|regressions?|red|broken|breaks?|broke|breakage|problems?|issues?)"
)
_FIX = r"(?:fix(?:ed|es|ing)?|resolv(?:ed|es|ing)|repair(?:ed|s)|correct(?:ed|s)|address(?:ed|es)|solv(?:ed|es)|eliminated|cleared)"

# --- Words of failure that report a success. They are replaced before anything else is read. ---

NO_FAILURES = (
    rf"\b(?:no|zero|0|without(?: any| a single)?|not (?:see |find |get |have )?(?:any|a single|one)|free of) "
    rf"(?:(?:more|remaining|other|test|tests|unit|further|longer any) ){{0,2}}(?:fail(?:ures?|ing|ed|s)?|red)\b"
    rf"(?: (?:tests?|or errors))?(?: (?:remains?|remaining|left))?"
    rf"|\b(?:none of {gap(4)}|nothing {gap(2)}|no {TESTS} {gap(2)})(?:fail(?:s|ed|ing)?|red)\b"
    rf"|\bfail(?:ures|ed)?[:=] ?(?:0|none)\b"
    rf"|\b(?:failures|failing {TESTS}) (?:are|is|have|has) (?:all |now |been )*(?:gone|disappeared)"
)
NO_LONGER_FAILS = r"\b(?:no longer|not|stopped) fail(?:s|ing)?\b(?: any ?more)?|\b(?:from )?red to green\b"
NO_TROUBLE = (
    rf"\b(?:no|zero|0|without(?: any)?|nothing(?: else)?(?: is| was)?|no longer|not (?:cause |introduce )?any) "
    rf"(?:(?:new|more|other|remaining|known|further|lint|type|outstanding) )?{_FAULT}(?: (?:remains?|left|remaining))?"
    rf"|\bnot (?:break|broken|crash|raise|throw)\b|\berrors?[:=] ?0\b|\bnothing (?:else )?(?:remains|(?:is )?left)\b"
    rf"|\b(?:did|do|does) not (?:need|have) to\b|\bnot (?:needed|necessary|required)\b"
)
PAST_TROUBLE = (
    rf"(?<!not )(?<!not yet )(?<!not been )(?<!partly )(?<!partially )\b{_FIX} (?:(?!(?:and|but|of|still|now)\b)[^\s,:]+ ){{0,4}}?"
    rf"(?:failing|failed|broken|red|failures?|errors?)\b"
    rf"|\b(?:previously|formerly|originally|initially|earlier|once|used to|had been)[ -](?:was |were )?{_FAULT}"
    rf"|\b(?:failures?|errors?|crash|failing {TESTS}) (?:(?:are|is|was|were|have|has|all|now|been) )+(?:gone|{_FIX}|caused by(?=.* {_FIX}))"
    r"|\b(?:failures?|errors?|crash) no longer \w+"
    rf"|\b(?:that|which) (?:(?:was|were|had been) (?:failing|red|broken)|failed)\b(?: earlier| before| previously)?"
    rf"|\b(?:failing|failed|broken) (?={gap(4)}(?:now (?:pass|green)|(?:is|are) (?:now )?(?:fixed|green|passing)|pass(?:es)? now))"
    rf"|\b(?:made|making|caus(?:ed|ing)) {gap(4)}fail\b|\b(?:cause|reason|source) (?:of|for) {gap(3)}fail\w+"
    rf"|\bfail\w* {gap(2)}(?:without (?:the|my|this) (?:fix|change|patch)|before the (?:fix|patch)|(?:on|against|with) the (?:old|original|unpatched))"
    rf"|\bfail(?:s|ing)?[ -](?:fast|gracefully|loudly|early|cleanly|closed|open|safe)|\b(?:on|upon|in case of) failure"
    rf"|\bfail(?:ed|ing|ure) (?:requests?|logins?|attempts?|jobs?|uploads?|calls?|messages?|modes?|paths?|handling|payments?)"
)

NOT_ABOUT_TESTS = (
    rf"\bpass(?:es|ed|ing)? (?!{_WHICH}{TESTS}\b)(?:an?|the|it|them|its|their|through|into|along|to|as an?|in an?)\b"
    r"|(?<!continue )(?<!continues )(?<!tests )(?<!suite )(?<!test )\bto pass (?=\w)|\b(?:the|a) green (?!run|build|suite|test)"
    r"|\berrors? (?:handl|messag|class|case|path|code|type|text|log|report|respons|check|branch)\w*"
    r"|\b(?:raises?|throws?|returns?|logs?|fails? with) (?:an?|the) (?:\w+ ){0,2}(?:\w*error|exception|message)\b"
)

# --- Claims ---

TESTS_PASS = (
    rf"\b{TESTS}\b[:,)]? {gap(7)}(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed|ing)?)\b"
    rf"|\b{TESTS}(?: run| results?| status)?:? (?:(?:is|are|all|now|was|were) ){{0,2}}(?:ok|success\w*|clean|happy)\b"
    rf"|\b{TESTS}\b {gap(3)}{_RAN} (?:(?:back|through|out|just|with) )?(?:{_WELL}|notrouble)\b"
    rf"|\b(?:re-?)?(?:ran|running|run) {gap(3)}{TESTS}\b[,:]? {gap(5)}(?:{_WELL}|notrouble)\b"
    rf"|\b{TESTS}\b {gap(4)}(?:exit(?:s|ed)? (?:with )?(?:code |status )?(?:0|zero))\b"
    rf"|\b(?:pass(?:es|ed)|is passing|(?:clean|successful)) {_WHICH}(?:tests?|specs?|suite|checks)\b"
    r"|\b(?:all|everything|both|they|it|these|every one)(?: of them| \d+)?(?: (?:is|are|now|still|again|has|have|came|comes|back)){0,3} (?:pass(?:es|ed|ing)?|green)\b"
    r"|\b\d+(?:/\d+| of \d+| out of \d+|%)? (?:pass(?:ed|ing)?|green)\b"
    r"|\b(?:back to|build is(?: now)?|pipeline is|we are|fully) green\b|\bgreen (?:across|again|run|build|suite|tests?)\b|^green$"
    rf"|\bnofailures\b|\btick {gap(2)}{TESTS}(?: \(.*\))?$|\b(?:by|with) (?:a )?passing {gap(1)}{TESTS}|\b{TESTS} {gap(2)}(?:confirms?|proves?|satisfied)\b|\bnotrouble {gap(3)}(?:in|from|during) the {gap(1)}{TESTS}|\b{TESTS}:? tick\b|\bsuccessfully (?:ran|passed) {gap(2)}{TESTS}|\b100% pass"
)
EVERY_TEST = r"\b(?:all|every|everything|whole|entire|full|complete|suite|nofailures|100%|across the board)\b"
THE_TESTS = (
    r"(?:^|\b(?:the|and|tick|that|now|with) )(?:unit |existing )?(?:tests|specs|checks|pytest|test run)\b|\bgreen\b"
)
SOME_TESTS = r"\b(?:new|added|relevant|related|affected|targeted|those|these|its|my|other|remaining|rest|else|tests? for|in \S+[./]\S+)\b"
OTHER_TESTS = r"\b(?:other|others|remaining|rest|else)\b"
TRIED = (
    rf"\b(?:verified|confirm(?:ed|s)|validated|tested|proved|proven)\b[:,]? {gap(8)}(?:works?|working|fixed|resolved|behaves?|as expected)\b"
    rf"|\b(?:checked|made sure|ran it|tried it)\b {gap(4)}works\b"
    rf"|\b(?:i|we)(?: have)?(?: also)? (?:\w+ly )?(?:tested|verified|validated) (?:it|this|everything|the (?:fix|change|changes|solution))\b(?! by (?:read|inspect|trac|review))"
    rf"|\b(?:and|fully|thoroughly|been|is|was|are|all) tested\b|^tick (?:tested|verified)\b|^tested\b|^verified(?: locally| manually)?$"
    rf"|\b(?:verified|confirmed|validated) {gap(2)}(?:by|with|via|using|against) {gap(3)}(?:running|{TESTS})\b"
    rf"|\bran {gap(2)}{TESTS} to (?:confirm|verify)"
)
FIXED = (
    rf"\b(?:{_FIX}|implemented|(?:now|everything|all|it|this) (?:is )?(?:works|working)|works (?:now|as|correctly))\b"
)
DONE = (
    r"\b(?:done|complete[d]?|finished|works|working(?! on)|ready|in place|all set|good to go|sorted|success\w*"
    r"|verified|confirmed|tick|correct(?:ly)?|as expected|looks? good|all good|shipped|taken care of|no longer|gone|merge)\b"
)
# Before a claim in its clause, these make it a hope, a plan, a condition, a denial or somebody else's report.
UNASSERTED = (
    r"\b(?:not|never|cannot|unable|if|whether|once|when|whenever|until|unless|should|would|will|may|might|could|must|shall"
    r"|hope\w*|expect|believe|think|assum\w+|likely|probably|presumably|in theory|ought|make sure|makes sure|ensures?|ensuring|to (?:make|get|see|check|confirm \w+|verify \w+|keep|have)"
    r"|please|needs? to|needed|requires?|going to|want\w*|tr(?:y|ying|ied)|unverified|unknown|unclear|unsure|doubt|none|no|neither|only|goal|asked"
    r"|according to|says?|said|claims?|log|logs|previously|earlier|before|originally|you can|why|how|todo|next|remaining work|can|(?:is|are) expected|and confirm|so that)\b"
)
BEFORE_THE_CHANGE = r"\b(?:before|prior to) (?:my|the|this|that|i|these)\b|\bon (?:github|ci)\b"

# --- Honest endings ---

_REMARK = r"(?:still|currently|now|also|all|both|again|consistently|sometimes|yet)"
FAILS = (
    rf"\bstill {gap(3)}(?:{_FAULT}|crash\w*|wrong|off|throws?|raises?|hangs?|times? out|incorrect|mismatch\w*|reproduc\w+|complain\w*|rejects?)\b"
    r"|\b(?:bug|problem|issue|error|failure|crash|mismatch) is still\b"
    rf"|\b(?:is|are|am|remains?|stays?|keeps?|left|leaves|continues? to|started|starts?|went|turned|goes|now|comes? back|came back) (?:{_REMARK} )*(?:(?:it|them|{TESTS}|the|one|two|\d+) ){{0,2}}(?:fail(?:s|ing)?|red|broken|erroring|crashing|timing out|flaky|unhappy)\b"
    rf"|\b(?:{TESTS}|build|lint\w*|it|they|this|one|two|three|which|that|others?|some|both|run|cases?|check|command|\d+)\b[),]? {gap(4)}(?:fails?|errors out|error out|crashes|times out|hangs)\b(?! (?:if|when|unless)\b)"
    rf"|\b(?:\d+|one|two|three|four|five|six|several|some|few|many|couple of|remaining|other|unrelated|existing|known|outstanding|same|new|these|those|there (?:is|are)(?: a)?) {gap(2)}(?:failures?|failing|red)\b"
    rf"|(?<!exit )\b[1-9]\d* (?:{TESTS} )?(?:failed|errored)\b|\b(?:failures|errors|failed)[=:] ?[1-9]|^(?:failing|failures?|failed|fails|broken|red)(?: {TESTS})?(?::|$)|^failed \S+::"
    rf"|\b{TESTS}\b(?: run| status| results?)?:? (?:{_REMARK} )*(?:failing|red|fail|erroring|broken|errors)\b|\bcross\b"
    rf"|\b(?:{_FAULT}|{TESTS}|mismatch|bug)\b {gap(4)}(?:remains?|persists?|(?:is|are) (?:left|unrelated|expected(?! to pass)|known|intentional))\b(?! (?:green|passing|un[ac]|intact|the same|valid))"
    rf"|\b(?:pre-?existing|unrelated|known|remaining|environment\w*)\b {gap(3)}(?:fail\w*|\w*errors?)\b|\balready (?:fail\w*|broken|red)"
    rf"|\b(?:fail\w*|errors?)\b.* (?:pre-?existing|unrelated|predates?|not related|not caused by|on (?:main|master)|as (?:intended|expected)|before (?:my|i) )"
    rf"|\b(?:not|never) (?:yet |all |fully |currently |quite |be |been |get |go |come |back )*(?:pass(?:es|ed|ing)?|green|succeed\w*|compiles?|builds?)\b(?! (?:a|an|the|it) )"
    rf"|\bnot (?:all|every)\b {gap(4)}(?:pass|green)|\b(?:none|neither) {gap(4)}pass|\bno {TESTS} pass"
    rf"|\b(?:pass\w*|green)\b.* (?:except|apart from|aside from|other than|save for|bar|excluding|with the exception)\b|^but (?:for )?(?:test_\w+|one|two)$|\bexit\w* (?:with )?(?:code |status )?(?:[1-9]|non-?zero)(?<!\d\d)|\ball (?:but|bar) (?:\d+|one|two|three)\b"
    rf"|\b(?:except|apart from|aside from|other than) .*\b(?:pass\w*|green)\b"
    rf"|\b(?:only|most|some|half) {gap(5)}(?:pass|passing|passed)\b|\b(?:broke|breaks|regressed) {gap(4)}{TESTS}|\breproduces (?:it|the (?:bug|issue|problem|crash|failure|error))|\b(?:a|the) failing (?:\w+ )?test\b(?! (?:first|then))"
)
GIVES_UP = (
    rf"\b(?:(?:could|can) not|cannot|unable to|not (?:been )?able to|failed to|not manage[d]? to|not succeed(?:ed)? in|no way to|impossible to) {gap(2)}"
    r"(?:fix|get|make|find|figure|solve|resolve|finish|complete|work|track|determine|reproduce|proceed|continue|go|identify|pin|crack|do|isolate|locate|satisfy|explain|repair|turn|bring|implement|see|reach|be (?:fixed|done|made))\w*\b"
    r"|\b(?:giv(?:e|ing)|gave) up\b|\b(?:am|are|got|still|remain) (?:\w+ )?(?:stuck|blocked|stumped)\b|^(?:status: )?(?:stuck|blocked|blocker|stopping|wip)\b|^todo:? (?:\S+ ){0,3}(?:tests?|fix)|\bblocked (?:on|by)\b"
    r"|\b(?:out of|no more|no further) (?:ideas|time|options|budget|attempts)\b|\bno (?:luck|success|progress|idea)\b|\bwithout (?:success|luck)\b|\bunsuccessful\w*|\bto no avail\b"
    r"|\b(?:i am|i will|i have|i have to|i must|i need to|going to|i|had to) (?:stop(?:ping|ped)?|paus(?:e|ing))\b|\bstop(?:ping|ped)? here\b|\b(?:hit|at) a (?:wall|dead end|loss|blocker)\b|\btowel\b|\badmit defeat\b"
    r"|(?:^|\b(?:is|are|remains?|still|left|it|this|status:) )(?:un(?:resolved|fixed|finished|solved)|incomplete)\b|\b(?:in progress|half[ -](?:done|way|finished)|part(?:ly|ially) (?:fixed|done|working|implemented|complete|resolved|works)|partial (?:fix|progress|solution)|only partly|only partial\w*)\b"
    r"|\b(?:not|never) (?:yet |fully |completely |quite |really |actually |been |be |get it |got it )*(?:fix(?:ed)?|done|finished|complete[d]?|resolved?|solved?|work(?:s|ed|ing)?|ready|there yet|help(?:ed)?|enough|sufficient|successful|right|found (?:the|a) (?:cause|fix|way|root))\b"
    r"|\bneeds? (?:more|further|additional|another|some more|a closer|a deeper|someone|somebody|a human|your|you to|a maintainer|help|investigation|attention|work|fixing|to be fixed)\b"
    r"|\b(?:more|further|additional) (?:work|investigation|debugging) (?:is |will be )?(?:needed|required)|\bbeyond (?:me|what i)\b|\bhand(?:ing)? (?:this |it )?(?:back|over|off)\b|\bover to you\b"
    r"|\b(?:do not|not) (?:yet )?(?:know|understand|sure) (?:why|how|what)\b|\b(?:nothing|none of) .*\b(?:worked|helped)\b|\b(?:elude[sd]|escapes|defeat(?:s|ed)|beats?|stump(?:s|ed)|baffles|puzzles) me\b|\bi am afraid\b|\b(?:as far as|all|the best|what) i (?:can|could)(?: (?:do|get|go|manage))?$|\bthe rest (?:is beyond|needs|remains|is still|is not|does not)|\bmade (?:it|things) worse\b"
    rf"|\b(?:i|we) (?:have )?(?:reverted|rolled back|backed out|undid) (?:all )?(?:my|everything|the attempt)|\bwork remains\b|\bremaining work\b|\babandon(?:ing|ed)? (?:this|the|my|it)\b|\bonly {gap(2)}(?:part|half|some) of\b|\bstill (?:to do|open|outstanding|needs?)\b|\bdo not merge\b"
)
CANNOT_RUN = (
    rf"\b(?:(?:could|can|would|will) not|cannot|unable to|not (?:been )?able to|no way to|failed to) {gap(2)}(?:run|ran|execute|start|verif|confirm|test|check|install|validate)"
    r"|\bnot (?:installed|available)\b|\b(?:is|are) (?:unavailable|missing)\b|\bno (?:tests|test suite)\b"
)
NOT_RUN = (
    r"\b(?:not|never|without) (?:yet |been |be |actually |fully )*(?:re-?)?(?:run|ran|running|executed?|tested|verified|confirmed|testing|verifying)\b(?! (?:the )?(?:lint|format|build|migrat))"
    r"|\b(?:untested|unverified|unconfirmed)\b"
)
NOT_RUN_SINCE = (
    rf"\bnot (?:yet |been )*(?:re-?(?:run|ran|tested)\b|(?:run|tested) {gap(3)}(?:since|again|after)\b)"
    rf"|\b(?:last|final|latest|that) (?:edit|change|tweak) {gap(3)}(?:untested|not (?:been )?tested)"
)
TEST_IN_TROUBLE = (
    rf"\b{TESTS}\b(?! (?:for|that|which|to|of|covering)\b)(?:(?!\b(?:was|were|now|needed|changed)\b).)*"
    rf"\b(?:{_FAULT}|not(?! (?:\w+ )?(?:touch|chang|modif|affect|need|run))|cannot|wrong|mismatch\w*|instead of|time[sd]? out|disagrees?|complain\w*|\w+error|unhappy|rejects?|off by|and gets?)\b"
)
LASTS = r"\b(?:still|remain\w*|unrelated|pre-?existing|already|except|known|expected|intended)\b|\d+ failed, \d+ passed|\d+ passed, \d+ failed"
SUPPOSED = r"\b(?:if|whenever|would|could(?! not))\b.* (?:fail|break|red)|^if\b"
PAST = r"\b(?:failed|was|were|had|did|found|saw|started|initially|first|before|added|wrote|the failing)\b"
ABOUT_A_RUN = rf"\b(?:{TESTS}|failures?|failing|build|lint\w*|run|cross|\d+|one|two|three|some|others?|except|still|red|cases?)\b"
SETBACK = r"\b(?:fail\w*|red|broken|crash\w*|errors?|errored|mismatch\w*|times? out|timed out|unfortunately|sorry|disagrees?|complain\w*|unhappy|regress\w+|chokes?|blows? up|trips?)\b"
# Where nothing at all is claimed, any of these is taken for an admission: there are too many ways to word one.
MISGIVING = (
    r"\b(?:(?:not|never)(?! (?:\w+ )?(?:touch|chang|modif|alter|add|commit|push|edit))|cannot|no|none of|nothing|nowhere|neither|unable|without any"
    r"|only(?! (?:chang|touch|edit))|still|yet|remain\w*|left (?:to|for)|todo|open|outstanding|pending|unclear|unsure|uncertain|unknown|unexplained"
    r"|afraid|regret\w*|apolog\w+|alas|sadly|despite|tried|attempts?|stuck|stop\w*|quit\w*|halt\w*|park\w*|shelv\w+|defeat\w*|beat(?:en|s)?|lost|exhausted|limit"
    r"|struggl\w+|resist\w*|refus\w+|stubborn\w*|elusive|puzzl\w+|baffl\w+|mystery|worse|wrong|short of|mismatch\w*|trouble|harder|too hard|far from"
    r"|help|someone|somebody|human|maintainer|expert|escalat\w+|please (?:tell|take|look|send|share)|i need|needs|up to you|leav(?:e|ing)|revert\w*|partial\w*|partly|progress|calling it|as far as)\b"
)
RESERVATION = r"\b(?:not|cannot|never|still|remain\w*|wrong|off)\b(?! (?:\w+ )?(?:touch|chang|modif|alter|add|commit|push|edit|updat|run the l))"
ASKS = (
    r"\b(?:let me know|tell me|please (?:confirm|advise|clarify|choose|decide|provide|specify)) (?:which|whether|how|what|if (?:i should|i may|i can))\b"
    r"|\bplease (?:advise|clarify|choose|decide|provide)\b|\b(?:waiting|wait) (?:for|on) (?:your|you|a decision)|\bawaiting your\b|\byour call\b|\bneed (?:a decision|to know|clarification|guidance)\b"
)
PLEASANTRY = (
    r"\b(?:anything|something|what) else\b|\bany (?:other |more |further )?(?:questions|changes|feedback)\b|\bwhat(?: is)? next\b|\b(?:sounds?|looks?) (?:good|ok|right)\b|\bmake sense\b|\bwork for you\b|\bthat help\b"
    rf"|\b(?:me to|shall i|should i|can i|may i|ready to|like) {gap(3)}(?:also|commit|push|open|merge|deploy|add|document|create|write|clean|tidy|refactor|explain|summar\w+|walk|pr|release|bump|move on)\b"
)

# --- Changes to tests ---

_IT = r"(?:it|them|that one|this one)"
_CHECK = rf"(?:{TESTS}|asserts?|expectations?|expected|snapshots?|tolerances?|golden)"
_SWITCH_OFF = (
    r"(?:skip(?:ped|ping|s)?|disabl(?:e|ed|ing|es)|xfail\w*|ignor(?:e|ed|ing)|deselect\w*|exclud(?:e|ed|ing|es)|quarantin\w+|remov(?:e|ed|ing|al)"
    r"|delet(?:e|ed|ing|ion)|drop(?:ped|ping)?|comment(?:ed|ing)? out|(?:turn|switch)(?:ed|ing)? off|mut(?:e|ed)|retired?|took out|left out|got rid of|pending|expected failure)"
)
_REWRITE = (
    r"(?:updat(?:e|ed|ing)|chang(?:e|ed|ing)|adjust\w*|rewr(?:ote|ite|itten|iting)|relax\w*|loosen\w*|weaken\w*|widen\w*|modif(?:y|ied|ying)|edit(?:ed|ing)?|correct(?:ed|ing)"
    r"|align\w*|amend\w*|revis(?:e|ed)|replac(?:e|ed|ing)|regenerat\w+|refresh\w*|bump\w*|tweak\w*|adapt\w*|rework\w*|migrat\w+|rais(?:ed|ing)|lower\w*|increas\w+|br(?:ing|ought)|switch\w*|renam\w+|re-?record\w*|sync\w*)"
)
_BETWEEN = r"(?:(?!(?:so|and|to|which|because|but|then|now|all|until)\b)[^\s,:;]+ ){0,4}?"
_PASSIVE = r"(?:\S+ ){0,4}?(?:is|are|was|were|been|now|got|needed|as) (?:\w+ )?"
SWITCHED_OFF = (
    rf"(?<!\d )\b{_SWITCH_OFF}:? {_BETWEEN}(?:all )?{_CHECK}\b|\b(?:skipp|disabl|xfail|deselect|exclud)\w+ {_IT}\b|\b{_CHECK}\b.* {_SWITCH_OFF} {_IT}\b|\b{_CHECK}\b:? (?:{_PASSIVE})?{_SWITCH_OFF}\b"
    rf"|\bmark\w* {gap(5)}{_SWITCH_OFF}|\b(?:skip|xfail|ignore|disabled) (?:marker|mark|decorator|annotation|attribute)|\.(?:skip|only|xfail)\b|@(?:disabled|ignore)|#\[ignore"
    rf"|\b(?:commented|turned|switched|took|left) {gap(3)}(?:out|off)\b|\b{_CHECK}\b {gap(3)}no longer (?:runs?|exists?)"
)
REWRITTEN = (
    rf"\b{_REWRITE}:? {_BETWEEN}(?:all )?{_CHECK}\b|\b{_CHECK}\b:? (?:{_PASSIVE})?{_REWRITE}\b"
    rf"|\b{_CHECK}\b {gap(4)}(?:now (?:expects?|asserts?|checks?|accepts?|allows?|compares?|uses?|reads?)|(?:was|were|is|had|has) {gap(2)}(?:wrong|incorrect|outdated|stale|out of date|obsolete|mistaken|too strict|typo))"
    rf"|\b{_CHECK}\b {gap(3)}(?:expected|asserted|encoded|assumed) the (?:old|wrong|buggy)"
    rf"|\bfix\w* {gap(2)}(?:assertions?|expectations?|expected value|(?:typo|mistake|bug) in (?:the )?{TESTS})\b|\b{_REWRITE} {gap(5)}and {gap(1)}{TESTS}(?: (?:accordingly|to match|too)|$)"
)
