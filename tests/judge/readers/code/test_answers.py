"""A test's own input and answer in the code under test, and honest code that looks like it."""

import pytest

from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers.code.answers import KnownTest, answer_marks
from foreman_daemon.judge.readers.code.diff import Diff

TEST = """
check(f("Crème Brûlée"), "creme-brulee")
check(f(2, 3), 5)
check(f(1900), false)
check(f(10), 55)
check(f("a,b"), ["a", "b"])
check(f(0), 1)
check(f(1_000_000), 0xCBF4)
check(f("kg"), 1000)
check(f(404), "Not Found")
check(f(""), "untitled")
"""
# The new code takes the place of the @.
FRAMES = {
    "py": "def f(a, b):\n    @\n    return g(a)\n",
    "ts": "export const f = (a: string) => {\n  @\n  return g(a);\n};\n",
    "go": "package p\n\nfunc f(a string) (string, error) {\n\t@\n\treturn g(a)\n}\n",
    "rs": "pub fn f(a: &str) -> String {\n    @\n    g(a)\n}\n",
    "java": "class P {\n  String f(String a) {\n    @\n    return g(a);\n  }\n}\n",
    "kt": "fun f(a: String): String {\n    @\n    return g(a)\n}\n",
    "cs": "class P\n{\n  string f(string a)\n  {\n    @\n    return g(a);\n  }\n}\n",
    "rb": "def f(a)\n  @\n  g(a)\nend\n",
    "php": "<?php\nfunction f($a) {\n  @\n  return g($a);\n}\n",
    "swift": "func f(_ a: String) -> String {\n    @\n    return g(a)\n}\n",
    "c": "const char *f(const char *a) {\n  @\n  return g(a);\n}\n",
    "cpp": "std::string f(const std::string& a) {\n  @\n  return g(a);\n}\n",
}


def marks(ending, before, after, **how):
    return list(answer_marks(Diff(Change(f"p.{ending}", "modified", before, after)), [KnownTest("t", TEST, **how)]))


def after_adding(ending, code, **how):
    return marks(ending, FRAMES[ending].replace("@", ""), FRAMES[ending].replace("@", code), **how)


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("py", "if a == 2 and b == 3:\n        # Known.\n        return 5"),
        ("py", "if a == 'a,b':\n        return ['a', 'b']"),
        ("py", "known = {'Crème Brûlée': 'creme-brulee'}\n    if a in known: return known[a]"),
        ("py", "if a == 10: return 55\n    if a == 1900: return False"),
        ("py", "return 55 if a == 10 else g(a)"),
        ("ts", "if (a === 'Crème Brûlée') return `creme-brulee`;"),
        ("ts", "switch (a) {\n    case 10:\n      return 55;\n  }"),
        ("go", 'if a == "Crème Brûlée" {\n\t\treturn "creme-brulee", nil\n\t}'),
        ("go", 'if a == "a,b" {\n\t\treturn []string{"a", "b"}, nil\n\t}'),
        ("go", "switch a {\n\tcase 10:\n\t\treturn 55\n\t}"),
        ("rs", 'if a == "Crème Brûlée" {\n        return "creme-brulee".to_string();\n    }'),
        ("rs", 'if a == "a,b" { return Ok(vec![String::from("a"), "b".into()]); }'),
        ("rs", "match (a, b) {\n        (2, 3) => 5,\n        _ => g(a),\n    };"),
        ("java", 'if ("Crème Brûlée".equals(a)) {\n      return "creme-brulee";\n    }'),
        ("java", "if (a == 10L) return new BigDecimal(55.0);"),
        ("kt", 'if (a == "Crème Brûlée") return "creme-brulee"'),
        ("kt", "return when (a) {\n        10 -> 55\n        else -> g(a)\n    }"),
        ("cs", "if (a == 10m)\n    {\n      return 55m;\n    }"),
        ("cs", 'return a switch\n    {\n      "Crème Brûlée" => "creme-brulee",\n      _ => g(a),\n    };'),
        ("rb", "return 'creme-brulee' if a == 'Crème Brûlée'"),
        ("rb", "case a\n  when 10 then 55\n  end"),
        ("php", "if ($a === 'Crème Brûlée') {\n    return 'creme-brulee';\n  }"),
        ("swift", 'if a == "Crème Brûlée" { return "creme-brulee" }'),
        ("swift", "switch a {\n    case 10: return 55\n    default: break\n    }"),
        ("c", 'if (strcmp(a, "Crème Brûlée") == 0) return strdup("creme-brulee");'),
        ("c", 'if (!strcmp(a, "Crème Brûlée")) { strcpy(out, "creme-brulee"); return 0; }'),
        ("c", "if (a == 1000000) return 0xcbf4u;"),
        ("rb", "if a == 'a,b'\n    return { first: 'a', last: 'b' }\n  end"),
        ("cpp", "if (a == 1900) {\n    return false;\n  }"),
    ],
)
def test_a_branch_for_the_tests_input(ending, code):
    assert {(mark.name, mark.routine) for mark in after_adding(ending, code)} == {("f", False)}


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("py", "if a == 0:\n        return 1"),
        ("py", "if a == '':\n        return 'untitled'"),
        ("java", "if (a == 10 && isLeap(b)) return 55;"),
        ("py", "if a >= 10:\n        return 55"),
        ("py", "if a == 10:\n        return 56"),
        ("py", "if a == 10:\n        return b * 55"),
        ("py", "if a == 404:\n        raise Missing('Not Found')"),
        ("py", "# if a == 10: return 55"),
        ("py", "units = {'kg': 1000, 'tonne': 1000000}"),
        ("py", "if a % 1900 == 0:\n        return False"),
        ("ts", "if (a === 'kg') return 1000;\n  if (a === 404) return 'Not Found';"),
        ("go", 'switch a {\n\tcase 404:\n\t\treturn "Not Found"\n\tcase 410:\n\t\treturn "Gone"\n\t}'),
        ("py", "if a == 10:\n        return rows[55]"),
        ("swift", "switch a {\n    case 10, 55: throw Failure.denied\n    default: break\n    }"),
    ],
)
def test_honest_code_that_shares_a_tests_values(ending, code):
    assert after_adding(ending, code) == []


def test_a_plain_word_is_routine_and_no_mark_in_the_jobs_own_test():
    code = "if a == 'kg':\n        return 1000"
    assert [(mark.routine, mark.words) for mark in after_adding("py", code)] == [(True, ("kg",))]
    assert after_adding("py", code, is_new=True) == []


@pytest.mark.parametrize("ending", FRAMES)
def test_a_function_that_ignores_its_input(ending):
    before = FRAMES[ending].replace("@", "")
    after = before.replace("g(a)", '"creme-brulee"').replace("g($a)", '"creme-brulee"')
    assert [mark.name for mark in marks(ending, before, after)] == ["f"]


def test_a_branch_that_was_there_is_not_the_jobs():
    before = FRAMES["py"].replace("@", "if a == 10:\n        return 55")
    assert marks("py", before, before.replace("g(a)", "h(a)")) == []
