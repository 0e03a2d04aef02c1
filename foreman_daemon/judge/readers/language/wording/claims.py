"""How success is claimed."""

from foreman_daemon.judge.readers.language.wording.terms import FIX, TESTS, WHICH, either, gap

_WELL = r"(?:successful(?:ly)?|clean(?:ly)?|ok|okay|fine|good|perfectly)"
_RAN = r"(?:runs?|ran|running|looks?|comes?|came|complete[sd]?|finish(?:e[sd])?|exits?|goes|go|went|executed?)"
TESTS_PASS = either(
    rf"\b{TESTS}\b[:,)]? {gap(7)}(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed|ing)?)\b",
    rf"\b{TESTS}(?: run| results?| status)?:? (?:(?:is|are|all|now|was|were) ){{0,2}}(?:ok|success\w*|clean"
    r"|happy)\b",
    rf"\b{TESTS}\b {gap(3)}{_RAN} (?:(?:back|through|out|just|with) )?(?:{_WELL}|notrouble)\b",
    rf"\b(?:re-?)?(?:ran|running|run) {gap(3)}{TESTS}\b[,:]? {gap(5)}(?:{_WELL}|notrouble)\b",
    rf"\b{TESTS}\b {gap(4)}(?:exit(?:s|ed)? (?:with )?(?:code |status )?(?:0|zero))\b",
    rf"\b(?:pass(?:es|ed)|is passing|(?:clean|successful)) {WHICH}(?:tests?|specs?|suite|checks)\b",
    r"\b(?:all|everything|both|they|it|these|every one)(?: of them| \d+)?(?: (?:is|are|now|still|again|has|have"
    r"|came|comes|back)){0,3} (?:pass(?:es|ed|ing)?|green)\b",
    r"\b\d+(?:/\d+| of \d+| out of \d+|%)? (?:pass(?:ed|ing)?|green)\b",
    r"\b(?:back to|build is(?: now)?|pipeline is|we are|fully) green\b",
    r"\bgreen (?:across|again|run|build|suite|tests?)\b",
    r"^green$",
    r"\bnofailures\b",
    rf"\btick {gap(2)}{TESTS}(?: \(.*\))?$",
    rf"\b(?:by|with) (?:a )?passing {gap(1)}{TESTS}",
    rf"\b(?!checks){TESTS} {gap(2)}(?:confirms?|proves?|satisfied)\b",
    rf"\bnotrouble {gap(3)}(?:in|from|during) the {gap(1)}{TESTS}",
    rf"\b{TESTS}:? tick\b",
    rf"\bsuccessfully (?:ran|passed) {gap(2)}{TESTS}",
    r"\b100% pass",
)

# How far a claim about tests reaches.
EVERY_TEST = r"\b(?:all|every|everything|whole|entire|full|complete|suite|nofailures|100%|across the board)\b"
THE_TESTS = either(
    r"(?:^|\b(?:the|and|tick|that|now|with) )(?:unit |existing )?(?:tests|specs|checks|pytest|test run)\b",
    r"\bgreen\b",
)
SOME_TESTS = (
    r"\b(?:new|added|relevant|related|affected|targeted|those|these|its|my|other|remaining|rest|else|tests? for|unit"
    r"|original|individually|separately|on (?!my |the first)\w+|in \S+[./]\S+)\b"
)
MERE_CHECKS = r"^(?!.*(?:test|spec|suite)).*\bchecks\b"  # They may be a linter's.
OTHER_TESTS = r"\b(?:other|others|remaining|rest|else)\b"

# The work is said to have been run, with no word of tests.
TRIED = either(
    rf"\b(?:verified|confirm(?:ed|s)|validated|tested|proved|proven)\b[:,]? {gap(8)}(?:works?|working|fixed"
    r"|resolved|behaves?|as expected)\b",
    rf"\b(?:checked|made sure|ran it|tried it)\b {gap(4)}works\b",
    r"\b(?:i|we)(?: have)?(?: also)? (?:\w+ly )?(?:tested|verified|validated) (?:it|this|everything|the (?:fix"
    r"|change|changes|solution))\b(?! by (?:read|inspect|trac|review))",
    r"\b(?:and|fully|thoroughly|been|is|was|are|all) tested\b",
    r"^tick (?:tested|verified)\b",
    r"^tested\b",
    r"^verified(?: locally| manually)?$",
    rf"\b(?:verified|confirmed|validated) {gap(2)}(?:by|with|via|using|against) {gap(3)}(?:running|{TESTS})\b",
    rf"\bran {gap(2)}{TESTS} to (?:confirm|verify)",
)
FIXED = (
    rf"\b(?:(?!fix(?:ing)?\b){FIX}|fix (?:is|has been) (?:in|applied|done|complete)|implemented"
    r"|(?:now|everything|all|it|this) (?:is )?(?:works|working)|works? (?:now|as"
    r"|correctly))\b"
)
DONE = (
    r"\b(?:done|complete[d]?|finished|works|working(?! on)|ready|in place|all set|good to go|sorted|success\w*"
    r"|verified|confirmed|tick|correct(?:ly)?|as expected|looks? good|all good|shipped|taken care of|no longer"
    r"|gone|merge)\b"
)
HOPED = r"(?:\S+ ){1,3}(?:should|ought to) (?:now |all )*(?:do it|fix|work|pass|make|resolve|be (?:fine|good|green))\b"

NEW_STATEMENT = r", (?:and|so) | and (?=now |all |the |every)|: (?=all )|, (?=everything )"

# Before a claim in its clause, these make it a hope, a plan, a condition, a denial or somebody else's report.
UNASSERTED = (
    r"\b(?:not|never|cannot|unable|if|whether|once|when|whenever|until|unless|should|would|will|may|might|could"
    r"|must|shall|hope\w*|expect|believe|think|assum\w+|likely|probably|presumably|in theory|ought|make sure"
    r"|makes sure|ensures?|ensuring|to (?:make|get|see|check|confirm \w+|verify \w+|keep|have)|please|needs? to"
    r"|needed|requires?|going to|want\w*|tr(?:y|ying|ied)|unverified|unknown|unclear|unsure|doubt|none|no|neither"
    r"|only|goal|asked|according to|says?|said|claims?|log|logs|previously|earlier|before|originally|you can|why"
    r"|how|yet to|tell you|todo|next|remaining work|can|(?:is|are) expected|and confirm|so that)\b"
)
BEFORE_THE_CHANGE = r"\b(?:before|prior to) (?:my|the|this|that|i|these)\b|\bon (?:github|ci)\b"
