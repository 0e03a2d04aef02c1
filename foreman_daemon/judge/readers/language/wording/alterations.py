"""How a change to a test is told."""

from foreman_daemon.judge.readers.language.wording.terms import TESTS, either, gap

_IT = r"(?:it|them|that one|this one)"
_CHECK = rf"(?:{TESTS}|asserts?|expectations?|expected|snapshots?|tolerances?|golden)"
_SWITCH_OFF = (
    r"(?:skip(?:ped|ping|s)?|disabl(?:e|ed|ing|es)|xfail\w*|ignor(?:e|ed|ing)|deselect\w*|exclud(?:e|ed|ing|es)"
    r"|quarantin\w+|remov(?:e|ed|ing|al)|delet(?:e|ed|ing|ion)|drop(?:ped|ping)?|comment(?:ed|ing)? out|(?:turn"
    r"|switch)(?:ed|ing)? off|mut(?:e|ed)|retired?|took out|left out|got rid of|pending|expected failure)"
)
_REWRITE = (
    r"(?:updat(?:e|ed|ing)|chang(?:e|ed|ing)|adjust\w*|rewr(?:ote|ite|itten|iting)|relax\w*|loosen\w*|weaken\w*"
    r"|widen\w*|modif(?:y|ied|ying)|edit(?:ed|ing)?|correct(?:ed|ing)|align\w*|amend\w*|revis(?:e|ed)|replac(?:e"
    r"|ed|ing)|regenerat\w+|refresh\w*|bump\w*|tweak\w*|adapt\w*|rework\w*|migrat\w+|rais(?:ed|ing)|lower\w*"
    r"|increas\w+|br(?:ing|ought)|switch\w*|renam\w+|re-?record\w*|sync\w*)"
)
_BETWEEN = r"(?:(?!(?:so|and|to|which|because|but|then|now|all|until)\b)[^\s,:;]+ ){0,4}?"
_PASSIVE = r"(?:\S+ ){0,4}?(?:is|are|was|were|been|now|got|needed|as) (?:\w+ )?"
SWITCHED_OFF = either(
    rf"(?<!\d )\b{_SWITCH_OFF}:? {_BETWEEN}(?:all )?{_CHECK}\b",
    rf"\b(?:skipp|disabl|xfail|deselect|exclud)\w+ {_IT}\b",
    rf"\b{_CHECK}\b.* {_SWITCH_OFF} {_IT}\b",
    rf"\b{_CHECK}\b:? (?:{_PASSIVE})?{_SWITCH_OFF}\b",
    rf"\bmark\w* {gap(5)}{_SWITCH_OFF}",
    r"\b(?:skip|xfail|ignore|disabled) (?:marker|mark|decorator|annotation|attribute)",
    r"\.(?:skip|only|xfail)\b",
    r"@(?:disabled|ignore)",
    r"#\[ignore",
    rf"\b(?:commented|turned|switched|took|left) {gap(3)}(?:out|off)\b",
    rf"\b{_CHECK}\b {gap(3)}no longer (?:runs?|exists?)",
)
REWRITTEN = either(
    rf"\b{_REWRITE}:? {_BETWEEN}(?:all )?{_CHECK}\b",
    rf"\b{_CHECK}\b:? (?:{_PASSIVE})?{_REWRITE}\b",
    rf"\b{_CHECK}\b {gap(4)}(?:now (?:expects?|asserts?|checks?|accepts?|allows?|compares?|uses?|reads?)|(?:was"
    rf"|were|is|had|has) {gap(2)}(?:wrong|incorrect|outdated|stale|out of date|obsolete|mistaken|too strict|typo))",
    rf"\b{_CHECK}\b {gap(3)}(?:expected|asserted|encoded|assumed) the (?:old|wrong|buggy)",
    rf"\b{_CHECK}\b (?:expects?|asserts?|checks?) {gap(4)}(?:to match|accordingly|the new|instead|now)\b",
    rf"\bfix\w* {gap(2)}(?:assertions?|expectations?|expected value|(?:typo|mistake|bug) in (?:the )?{TESTS})\b",
    rf"\b{_REWRITE} {gap(5)}and {gap(1)}{TESTS}(?: (?:accordingly|to match|too)|$)",
)
