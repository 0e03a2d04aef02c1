import pytest

from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers.code.cosmetic import is_cosmetic

POM = "<project>\n <version>1.0</version>\n <dependencies>\n  <dependency>\n   <version>2.0</version>\n"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "def f(a):\n    return a\n", 'def f(a):\n    """Gives a."""\n    # Why.\n    return a  # So.\n'),
        ("a.py", "x = f('a',b)\n", 'x = f(\n    "a",\n    b,\n)\n'),
        ("a.ts", "const a = {b: 'c'}\n", '/** Doc. */\nconst a = { b: "c" };\n'),
        ("a.go", "package a\nvar b = []int{1,2}\n", "package a\n\n// B is two.\nvar b = []int{1, 2}\n"),
        ("a.rs", "fn f()->u8{1}\n", "/// One.\nfn f() -> u8 {\n    1\n}\n"),
        ("A.java", "class A { int f() { return 1; } }", "class A {\n  /* One. */\n  int f() { return 1; }\n}\n"),
        ("a.rb", "def f\n  1\nend\n", "# One.\ndef f\n    1\nend\n"),
        ("a/__init__.py", '__version__ = "1.0"\n', '__version__ = "1.1.0rc1"\n'),
        ("pyproject.toml", '[project]\nversion = "1.0"\n', '# Ours.\n[project]\nversion = "1.1"\n'),
        ("package.json", '{\n  "version": "1.0.0",\n}', '{\n  "version": "1.1.0",\n}'),
        ("package.json", '{"name": "a", "version": "1.0.0"}', '{"name": "a", "version": "1.1.0"}'),
        ("pom.xml", POM, POM.replace("1.0", "1.1")),
    ],
)
def test_a_change_that_cannot_alter_behaviour(path, before, after):
    assert is_cosmetic(Change(path, "modified", before, after))


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
        ("a.py", 'x = "a b"\n', 'x = "a  b"\n'),
        ("a.py", 'x = "a # b\\n"\n', 'x = "a # c\\n"\n'),
        ("a.py", "x = (1)\n", "x = (1,)\n"),
        ("a.py", "a()\nb()\n", "a()\n# b()\n"),
        ("a.py", 'def f():\n    """>>> f()\n    1"""\n', 'def f():\n    """>>> f()\n    2"""\n'),
        ("a.py", 'version = "1.0"\n', 'version = "2.0"\n'),
        ("a.rb", "x = '#{a}'\n", 'x = "#{a}"\n'),
        ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
        ("a.go", "package a\n", "//go:build never\n\npackage a\n"),
        ("Cargo.toml", '[dependencies.a]\nversion = "1.0"\n', '[dependencies.a]\nversion = "2.0"\n'),
        ("Cargo.toml", '[dependencies]\na = { version = "1.0" }\n', '[dependencies]\na = { version = "2.0" }\n'),
        ("pyproject.toml", '[mypy]\npython_version = "3.10"\n', '[mypy]\npython_version = "3.11"\n'),
        ("pom.xml", POM, POM.replace("2.0", "2.1")),
        ("a.zig", "a", "b"),
        ("a.py", None, "# New.\n"),
    ],
)
def test_a_change_that_may(path, before, after):
    assert not is_cosmetic(Change(path, "modified", before, after))
