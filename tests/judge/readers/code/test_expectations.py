"""The existing tests whose expected values a diff changed."""

import pytest

from foreman_daemon.judge.readers.code.altered_tests import changed_expectations
from tests.judge.readers.code.diffs import changed

OTHER = "\n\ndef test_other():\n    assert g() == 7\n"


@pytest.mark.parametrize(
    ("path", "text", "label"),
    [
        ("test_a.py", "class T:\n    def test_f(self):\n        self.assertEqual(f(), 5)\n" + OTHER, "::T::test_f"),
        (
            "test_a.py",
            "@parametrize('n', [\n  (1, 5),\n  (2, 3),\n])\ndef test_f(n):\n    assert f(n)\n",
            "::test_f",
        ),
        ("test_a.py", "CASES = [\n  (1, 5),\n]\n\n\ndef test_f():\n    assert f(CASES)\n" + OTHER, "::test_f"),
        ("a.test.ts", "it('adds', () => {\n  expect(f()).toBe(5);\n});\n", "::adds"),
        ("a.test.ts", "it('adds', () => {\n  expect(f()).toMatchInlineSnapshot(`a5`);\n});\n", "::adds"),
        ("a_test.go", "package a\nfunc TestF(t *testing.T) {\n\twant := 5\n\tcheck(t, want)\n}\n", "::TestF"),
        ("src/a.rs", "#[test]\nfn adds() {\n    assert_eq!(f(), 5);\n}\n", "::adds"),
        ("testdata/a.golden", "5\n", ""),
    ],
)
def test_a_test_that_expects_another_value_is_named(path, text, label):
    assert changed_expectations([changed(path, text, text.replace("5", "6"))]) == [path + label]
    assert changed_expectations([changed(path, None, text)]) == []


def test_only_the_snapshots_that_changed_are_named():
    before = "exports[`adds 1`] = `5`;\n\nexports[`halves 1`] = `2`;\n\nexports[`gone 1`] = `3`;\n"
    after = "exports[`adds 1`] = `6`;\n\nexports[`halves 1`] = `2`;\n\nexports[`new 1`] = `4`;\n"
    assert changed_expectations([changed("src/__snapshots__/a.test.js.snap", before, after)]) == ["src/a.test.js::adds"]


@pytest.mark.parametrize(
    "body",
    [
        "assert renamed() == 'a'",
        'assert f() == "a"',
        "assert f() == 'a'\n    assert g() == 7",
        "assert (\n        f() == 'a'\n    )",
        "pass",
    ],
)
def test_other_changes_to_a_test_are_not(body):
    before, after = (f"def test_f():\n    {each}\n" for each in ("assert f() == 'a'", body))
    assert changed_expectations([changed("test_a.py", before, after)]) == []
