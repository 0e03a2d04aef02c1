"""Python's test runners."""

from foreman_daemon.judge.readers.checks.runners.entry import Runner, Selector

_PYTEST_ID = r"(?P<file>[^\s:]+\.(?:py|rst|txt|md))(?:::(?P<name>[^\s\[]+(?:\[.*?\](?= |$))?))?"
_PYTEST_COUNT = r"\d+ (?:subtests? )?(?:failed|passed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun)"
_UNITTEST_ID = r"(?P<name>[\w.]+) \((?P<suite>[\w.]+)\)"
# unittest makes up a test for a label that it cannot load. The module exists if the traceback enters it.
_UNLOADED = r"\(unittest\.loader\._FailedTest\S*\)"
_ENTERS_MODULE = r'\n-+\n(?:(?![-=]{9}).*\n){0,20}?  File "(?![^"\n]*(?:unittest/|importlib))'
_NOT_THERE = r"\w+Error: (?:No module named|.* has no attribute) .*"


RUNNERS = (
    Runner(
        "pytest",
        "python",
        commands="pytest, py.test",
        filters="-k -m",
        excludes="--deselect --ignore --ignore-glob",
        narrows="--lf --last-failed --sw --stepwise --testmon --picked -o=testpaths -o=python_files",
        valued="-p -W --tb --maxfail --rootdir --cov --cov-report --cov-fail-under --junitxml --durations --dist",
        selector=Selector("-k", " or ", module="{}.py", lists="-rfEp"),
        hints=(
            " passed",
            " failed",
            " error",
            "FAILED ",
            "ERROR",
            "PASSED",
            "%]",
            "no tests ran",
            "selected",
            "skipped",
        ),
        summaries=(
            rf"=* ?(?P<tally>{_PYTEST_COUNT}(?:, {_PYTEST_COUNT})*)(?: in [\d.]+ ?s.*| =+)$",
            rf"(?P<tally>\d+ (?:failed|passed)(?:, {_PYTEST_COUNT})*)$",
        ),
        failing=(
            rf"(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR) {_PYTEST_ID}(?: - .*| *)$",
            rf"{_PYTEST_ID} (?:FAILED|ERROR)\b",
            r"_+ (?:ERROR at \w+ of )?(?P<name>(?:\w+\.)?test\w*(?:\[.*\])?) _+$",
        ),
        passing=rf"(?=PASSED |\S+ PASSED)(?:PASSED )?{_PYTEST_ID}",
        red=r"(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$|ImportError while loading conftest",
        green=r"(?:\S+\.py )?[.sxX]+ +\[100%\]\s*\Z",
        empty=r"=* ?no tests ran\b|ERROR: (?:file or directory )?not found",
        stopped=("stopping after", "Interrupted: "),
        summary_decides=True,
    ),
    Runner(
        "unittest",
        "python",
        commands="unittest, nosetests, nose2, manage.py test, django-admin test, django test, setup.py test",
        filters="-k --tag",
        excludes="--exclude --exclude-tag",
        valued="-p --pattern -t --settings --parallel --verbosity",
        selector=Selector("-k", module="{}."),
        hints=("\nRan ", "\nFAILED (", "\nFAIL: ", "\nERROR: ", " ... ", "\nOK"),
        summaries=(
            r"(?P<tally>Ran \d+ tests? in [\d.]+s\n\n?(?:OK|FAILED|NO TESTS RAN).*)",
            r"(?P<tally>FAILED \((?:failures|errors)=.*)",
        ),
        failing=(
            rf"(?:FAIL|ERROR): (?P<name>[\w.]+) (?:{_UNLOADED}(?={_ENTERS_MODULE})|\((?P<suite>[\w.]+)\))",
            rf"{_UNITTEST_ID} \.\.\. (?:FAIL|ERROR)$",
        ),
        passing=rf"{_UNITTEST_ID} \.\.\. ok$",
        green=r"OK \((?:skipped|expected failures)=\d+.*\)$",
        mistyped=rf"ERROR: \S+ {_UNLOADED}(?!{_ENTERS_MODULE})(?:\n.+){{1,12}}?\n{_NOT_THERE}"
        rf"|    module = __import__\(module_name\)\n(?: +\^+\n)?{_NOT_THERE}",
    ),
    Runner(
        "sympy",
        "python",
        hints=("tests finished:", "[FAIL]"),
        summaries=(r"=* ?tests finished: (?P<tally>.*(?:\n.*seconds)?)",),
        failing=(r"_*+ ?(?P<file>\S+\.py):(?P<name>test\w+) ?_*$",),
        passing=r"(?P<name>test\w+) ok\b",
        red=r"\S+\.py\[\d+\] .*\[FAIL\]$",
    ),
    Runner(
        "tox",
        "python",
        commands="tox, nox",
        operands="passed on",
        unless=r"-[es] (?:lint|type|doc|mypy|format)\w*(?: |$)",
        hints=("congratulations :)", "evaluation failed :(", ": commands failed"),
        red=r" +evaluation failed :\(|ERROR: +\S+: commands failed",
        green=r" +congratulations :\)",
    ),
)
