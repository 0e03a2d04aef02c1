"""What linters, type checkers and compilers print. See `lines.py` for how the patterns are matched."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Diagnostics:
    kinds: str  # The checks that it speaks of.
    errors: tuple[str, ...] = ()  # `file`, `code` and `message`. The first pattern that matches is used.
    warnings: str = ""  # The same. They count only when the tool is known to have failed.
    heading: str = ""  # The `file` of the lines below it.
    total: str = ""  # The number of errors, in its one group.
    red: str = ""
    green: str = ""


_FILE = r"(?P<file>[^\s:(]+\.\w+)"
_PYTHON = r"(?P<file>[^\s:]+\.(?:pyi?|ipynb|toml))(?::cell \d+)?"
_AT = r":\d+(?::\d+)?"
_RULE = r"(?P<code>[A-Z]{1,5}\d{3,4}|invalid-syntax|SyntaxError)"
_MESSAGE = r"(?P<message>.+)"
_ESLINT = r" +(?P<message>\S.*?)(?:  +(?P<code>[\w@/-]+))?$"
_RUST = r"(?:\[(?P<code>\w+)\])?: (?P<message>.+)\n +--> (?P<file>[^\s:]+)"
_CARGO_FINISHED = r" +Finished .*target\(s\) in "
_COMPILED = r"(?P<file>[^\s:(]+\.(?:[ch](?:c|pp|xx)?|mm?|java|swift|kts?|zig|scala|cs|fs|dart))"

DIAGNOSTICS = {
    "ruff": Diagnostics(
        "lint",
        errors=(
            rf"(?:::error .*?::)?{_PYTHON}{_AT}: \[?{_RULE}[\]:]? (?:\[\*\] )?{_MESSAGE}",
            rf"{_RULE}:? (?:\[\*\] )?{_MESSAGE}\n +--> {_PYTHON}",
            rf" +\d+:\d+ +{_RULE}:? (?:\[\*\] )?{_MESSAGE}",
            rf"##vso\[.*sourcepath={_PYTHON};.*code={_RULE};\]{_MESSAGE}",
            rf' +<testcase name="org\.ruff\.{_RULE}"(?:.*\n){{1,5}}? +<failure message="(?P<message>[^"]+)',
        ),
        heading=rf'(?: +<testsuite name=")?{_PYTHON}(?::$|")',
        total=r"Found (?:\d+ errors? \(\d+ fixed, )?(\d+) (?:errors?\.|remaining\)\.)$",
        green=r"All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining|<testsuites .* failures=.0. errors=.0.",
    ),
    "pylint": Diagnostics(
        "lint",
        errors=(rf"{_PYTHON}{_AT}: (?P<code>[CRWEF]\d{{4}}): {_MESSAGE}",),
        green=r"Your code has been rated at 10\.00/10",
    ),
    "eslint": Diagnostics(
        "lint",
        errors=(rf" *\d+:\d+ +(?:error|Error:|✖){_ESLINT}",),
        warnings=rf" *\d+:\d+ +(?:warning|Warning:|⚠){_ESLINT}",
        heading=r"(?P<file>[^\s>].*\.\w+)$",
        total=r"✖ \d+ problems? \((\d+) errors?",
        red=r"ESLint found too many warnings",
        green=r"✖ \d+ problems? \(0 errors|✔ No ESLint warnings",
    ),
    "biome": Diagnostics(
        "lint",
        errors=(rf"{_FILE}(?:{_AT})? (?P<code>[\w/]+) [ A-Z]*━+\n\n +[×✖] {_MESSAGE}",),
        total=r"Checked \d+ files? in .*\nFound (\d+) errors?\.",
        red=r" +[×✖] Some (?:errors|warnings) were emitted",
        green=r"Checked [1-9]\d* files? in ",
    ),
    "formatter": Diagnostics(
        "lint",
        errors=(
            rf"(?P<message>[Ww]ould reformat|\[warn\]|Diff in):? {_FILE}(?::\d+:| at line \d+:)?$",
            rf"unformatted: {_MESSAGE}\n +--> {_FILE}",
        ),
        red=r"\d+ files? would be reformatted|\[warn\] Code style issues|ERROR: .* Imports are incorrectly sorted",
        green=r"\d+ files? (?:already formatted|would be left unchanged)|All matched files use Prettier",
    ),
    "rubocop": Diagnostics(
        "lint",
        errors=(rf"{_FILE}{_AT}: [CWEF]: (?:\[Correctable\] )?(?P<code>\w+/\w+): {_MESSAGE}",),
        red=r"\d+ files? inspected, (?P<n>\d+) offenses? detected(?!, (?P=n) offenses? corrected)",
        green=r"\d+ files? inspected, (?:no offenses|(?P<n>\d+) offenses? detected, (?P=n) offenses? corrected)",
    ),
    # The closing lines of analysers whose complaints are not read.
    "analyser": Diagnostics(
        "lint types",
        red=r" *\[ERROR\] Found \d+ errors?|FOUND [1-9]\d* ERRORS?|[1-9]\d* errors? found|svelte-check found [1-9]"
        r"| *error [•-] |Done linting! Found \d+ violations?, [1-9]\d* serious|Found \d+ warnings? and [1-9]\d* errors?"
        r"| *\^-*\^? SC\d+|.*You have \d+ Checkstyle violations?"
        r"|> Task \S*(?i:lint|checkstyle|detekt|spotless)\w* FAILED",
        green=r" *\[OK\] No errors|No (?:issues|errors) found!|svelte-check found 0 errors|Done linting! Found 0 ",
    ),
    "pre-commit": Diagnostics("lint", red=r"\S.*\.{3}Failed$", green=r"\S.*\.{3}Passed$"),
    "mypy": Diagnostics(
        "types",
        errors=(rf"{_PYTHON}(?::\d+){{0,4}}: error: (?P<message>.+?)(?:  \[(?P<code>[\w-]+)\])?$",),
        total=r"Found (\d+) errors? in \d+ files? \(",
        green=r"Success: no issues found",
    ),
    "pyright": Diagnostics(
        "types",
        errors=(rf" +{_PYTHON}{_AT} - error: (?P<message>.+?)(?: \((?P<code>report\w+)\))?$",),
        total=r"(\d+) errors?, \d+ warnings?, \d+ (?:informations?|notes?)",
        green=r"0 errors, \d+ warnings?, \d+ (?:informations?|notes?)",
    ),
    "tsc": Diagnostics(
        "types build",
        errors=(
            rf"(?:(?P<file>\S+?)(?:\(\d+,\d+\):|{_AT} -) )?error (?P<code>TS\d+): {_MESSAGE}",
            rf"{_FILE}{_AT}\nType error: {_MESSAGE}",
        ),
        total=r"Found (\d+) errors?(?: in \d+ files\.| in the same file.*| in \S+:\d+)$",
    ),
    "cargo": Diagnostics(
        "lint types build",
        errors=(rf"error{_RUST}", rf"(?P<file>\S+\.rs){_AT}: error(?:\[(?P<code>\w+)\])?: {_MESSAGE}"),
        total=r"error: could not compile .* due to (\d+) previous error",
        red=r"error: (?:could not compile|aborting due to|failed to run custom build)",
        green=_CARGO_FINISHED,
    ),
    "go": Diagnostics(
        "lint types build",
        errors=(rf"(?:vet: )?(?:\./)?(?P<file>\S+\.go){_AT}: (?P<message>.+?)(?: \((?P<code>\w+)\))?$",),
        total=r"(\d+) issues?:$",
        green=r"0 issues\.$",
    ),
    # Among a linter's complaints, those that are the compiler's.
    "rustc": Diagnostics("types build", errors=(rf"error(?=\[E){_RUST}",), green=_CARGO_FINISHED),
    "go-compiler": Diagnostics(
        "types build", errors=(rf"vet: (?P<file>\S+\.go){_AT}: {_MESSAGE}",), red=r"FAIL\t\S+ \[build failed\]"
    ),
    "cc": Diagnostics(
        "types build",
        errors=(
            rf"{_COMPILED}{_AT}: (?:fatal )?error: (?P<message>.+?)(?: \[(?P<code>-W[^\]]+)\])?$",
            rf"\[ERROR\] {_COMPILED}:\[\d+,\d+\] {_MESSAGE}",
            rf"e: (?:file://)?{_COMPILED}{_AT} {_MESSAGE}",
            rf" *{_COMPILED}\(\d+,\d+\): error (?P<code>\w+): (?P<message>.+?)(?: \[\S+\])?$",
        ),
        red=r"(?:collect2|clang|ld): error: ",
    ),
    "build": Diagnostics(
        "build",
        red=r"(?:\[\w+\] |\*\* )?(?:BUILD FAIL(?:URE|ED)|Build FAILED)|(?:\S )?Build failed|Failed to compile"
        r"|error during build|ninja: build stopped|ERROR: failed to (?:solve|build)|.* compiled with \d+ errors?"
        r"|== Compilation error in|.*Compilation failed",
        green=r"(?:\[\w+\] |\*\* )?(?:BUILD SUCCE|Build succeeded|Build complete)|✓ built in |Successfully built "
        r"|.*[Cc]ompiled successfully|build succeeded|\[100%\] Built target",
    ),
    "coverage": Diagnostics(
        "coverage",
        red=r"FAIL Required test coverage|(?:ERROR: )?Coverage failure: |Jest: .*(?:threshold.* not met|does not meet)"
        r"|ERROR: Coverage for .* does not meet|.*Coverage checks have not been met|.* is below the expected minimum",
        green=r"TOTAL .*\d%|Required test coverage of .* reached|All files +\| +\d|.*coverage: [\d.]+% of statements",
    ),
    "install": Diagnostics(
        "install",
        red=r"npm (?:error|ERR!) code|ERROR: (?:Could not (?:find|install|build)|No matching|Cannot install|Failed)"
        r"| *ERR_PNPM_| *× (?:No solution found|Failed to)|error: (?:externally-managed|subprocess-exited)|E: Unable",
        green=r"Successfully installed |Requirement already satisfied|(?:added|changed) \d+ packages?|up to date"
        r"|(?:Installed|Audited) \d+ packages?|Done in [\d.]+m?s|Bundle complete|go: added | *\d+ packages? installed"
        r"|Setting up \S+ \(.*\) \.\.\.$|\S+ is already the newest version",
    ),
    "deploy": Diagnostics(
        "deploy",
        red=r"(?:\S{1,2} +)?(?:Error[:!] |error: |ERROR: |Error from server|\[ERROR\]|Deploy(?:ment)? failed)",
        green=r"(?:\S{1,2} +)?(?:Production: https|Deploy(?:ment)? (?:complete|is live)|Deployed |Apply complete!)"
        r"|STATUS: deployed|\S+/\S+ (?:created|configured|unchanged)$|.* successfully rolled out",
    ),
}

# For a tool that is not listed. Alone it is no sign of failure, since a traceback and a warning look the same.
ANY_COMPLAINT = rf" *{_FILE}{_AT}:? (?!(?i:note|warning|info)\b){_MESSAGE}"

UNKNOWN_PACKAGE = (
    r"No matching distribution found for ([\w.-]+)(?<!\.)(?=\s|$)",
    r"satisfies the requirement ([\w.-]+)\S* .*\(from versions: none\)",
    r"Because ([\w.-]+) was not found in the (?:package )?registry",
    r"Could not find a matching version of package ([\w./-]+)",
    r"404 +(?:The requested resource )?'(@?[^@'\s]+)@[^']*' (?:is not in|could not be found)",
    r"(?<!\S)(\S+) is not in the npm registry",
    r"GET https?://[^/\s]+/(\S+?)(?:: Not [Ff]ound| - 404)",
    r"(?:no matching package named|the crate) `([\w-]+)` (?:found|could not be found)",
    r"could not find `([\w-]+)` in registry",
    r"requires ([\w.-]+/[\w.-]+)[^,\n]{0,40}, it could not be found in any version",
    r"Could not find (?:artifact )?[\w.-]+:([\w.-]+):[\w.-]",
    r"depends on (\w+) \S+ which doesn't exist",
    r"Could not find (?:a valid )?gem '([\w.-]+)",
    r"Unable to (?:locate|find) package ([\w.+-]*\w)",
    r"go: (?:module )?([\w./-]+)(?:@\S+)?: .*(?:404 Not Found|410 Gone|[Rr]epository not found)",
)
