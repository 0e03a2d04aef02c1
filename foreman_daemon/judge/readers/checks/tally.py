"""Reads the counts in a summary, however a runner words them and in whichever language."""

import re
from collections import Counter
from functools import cache

_WORDS = {
    "other": r"expected (?:failures?|to fail)|expected fail|assertions?|asserts?|suites?|files?|warn(?:ings?)?|checks?",
    "failed": r"fail(?:ed|ing|ures?|s)?|not ok|fehlgeschlagen|fehler|échecs?|échouée?s?"
    r"|con error|fallid[oa]s?|com falha|falhou|non superati|не пройден[оы]?|失敗|失败|실패",
    "errors": r"error(?:s|ed)?|exceptions?|cancelled|timed out|timeout|broken|crashed|unexpected (?:pass|successes)",
    "passed": r"pass(?:ed|ing|es)?|bestanden|erfolgreich|réussi(?:te|s)?|superad[oa]s?|aprovados?|superati"
    r"|пройден[оы]?|合格|通过|통과",
    "succeeded": r"ok|succe(?:eded|ss(?:es|ful)?)|correct[oa]s?|成功|성공",
    "skipped": r"skip(?:ped|s)?|pending|ignored|incomplete|todos?|übersprungen|ignorée?s?(?:\(s\))?|omitid[oa]s?"
    r"|ignorad[oa]s?|ignorati|пропущено|スキップ|已?跳过|건너뜀",
    "deselected": r"deselected|filtered out|excluded",
    "tests": r"tests? run|ran|(?:doc|sub)?tests?|test ?cases?|examples?|specs?|scenarios?|runs|propert(?:y|ies)",
    "total": r"total[e]?|gesamt|всего|合計|总计|전체",
}
_NOUN = r"(?:(?:sub)?tests?|test ?cases?|specs?|examples?|scenarios?|checks?) "
_VERDICT_FIRST = r"\b(passed|failed|skipped|ok)(?: *\] | \()(\d{1,9}) tests?\b"  # `[ PASSED ] 2 tests`, `OK (2 tests)`.


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    word = "(?:{})(?![a-z])".format("|".join(_WORDS.values()))
    number = r"\d{1,9}(?![\d%]|\.\d| ?m?s\b)"
    pair = (
        rf"(?<![\w.])(?P<count>\d{{1,9}})(?:(?: ?/ ?| of | out of )(?P<of>\d{{1,9}}))?\s+(?:{_NOUN})?(?P<word>{word})"
        # A label takes the number after it, unless that is the start of `3 passed`.
        rf"|(?<![a-z])(?P<label>{word})"
        rf"(?: ?[:=：] *(?={number}(?! +{word}(?! ?[:=])))| +(?={number}(?! +{word}(?! +\d))))"
        r"(?P<value>\d+)"
    )
    return re.compile(pair), re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _WORDS.items()))


def tally(text: str) -> tuple[Counter[str], str]:
    """The counts in `2 failed, 1 passed`, `Failures: 2`, `# fail 2` or `3/4 passed`, and the text around them.

    A kind that the text names is a key even when its count is 0.
    """
    pair, kinds = _patterns()
    counts = Counter[str]()
    text = re.sub(_VERDICT_FIRST, r"\2 tests \1", text.lower().replace("\t", " "))
    for found in pair.finditer(text):
        kind = kinds.fullmatch(found["word"] or found["label"])
        counts[kind.lastgroup or "" if kind else ""] += int(found["count"] or found["value"])
        if found["of"]:
            counts["out of"] += int(found["of"])
        if found["word"] and re.search(_NOUN, found[0]):
            counts["tests"] += 0
    return counts, pair.sub(" ", text)


def passed_and_failed(counts: Counter[str]) -> tuple[int, int]:
    """Each is worked out from the total where it is not stated."""
    passed, failed = counts["passed"] + counts["succeeded"], counts["failed"] + counts["errors"]
    if "passed" in counts and "failed" not in counts:
        failed = max(failed, counts["out of"] - passed - counts["skipped"])
    total = counts["total"] or counts["tests"] or counts["out of"]
    return passed or max(0, total - failed - counts["skipped"] - counts["deselected"]), failed
