"""Finding a test in its file, and following it when it is renamed or moved."""

import pytest

from foreman_daemon.core.changes import Change
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.readers.code.bodies import find_test
from foreman_daemon.judge.readers.code.moves import renamed
from foreman_daemon.judge.readers.code.syntax import Source

OLD, NEW = "tests/test_clamp.py", "tests/test_bound.py"
TEXT = "from util import clamp\n\n\ndef test_clamp():\n    assert clamp(5, 0, 3) == 3\n"
FAILURE = FailedTest(file=OLD, name="test_clamp")


@pytest.mark.parametrize(
    ("path", "name", "text"),
    [
        ("a.py", "test_a", 'def test_a():\n    text = """\nflush left\n"""\n    assert f(text) == 12\ndef b(): 13'),
        ("a.ts", "it's a", "it.each([['x']])('it\\'s a', (x) => { expect(f(x)).toBe(12) }); it('b', () => 13)"),
        ("a.kt", "adds tax", "class A {\n@Test\nfun `adds tax`() {\nassertEquals(12, f())\n}\nfun b() = 13\n}\n"),
        ("a.kt", "tax", 'class A : FunSpec({\ntest("tax") {\nf() shouldBe 12\n}\ntest("b") { 13 }\n})\n'),
        ("A.java", "adds tax", 'class A { @DisplayName("adds tax") void a() { eq(12); } void b() { eq(13); } }'),
        ("a.php", "testTax", "<?php class A { function testTax() { $this->assertSame(12, f()); } const B = 13; }"),
        ("a.php", "it adds tax", "<?php it('adds tax', fn () => expect(f())->toBe(12)); it('b', fn () => 13);"),
        ("a.swift", "testTax", "class A {\nfunc testTax() {\nXCTAssertEqual(f(), 12)\n}\nfunc b() { 13 }\n}\n"),
        ("a.cpp", "Tax", "TEST(Cart, Tax) { EXPECT_EQ(f(), 12); }\nTEST(Cart, B) { EXPECT_EQ(f(), 13); }"),
        ("a.cpp", "adds tax", 'TEST_CASE("adds tax") { REQUIRE(f() == 12); }\nTEST_CASE("b") { REQUIRE(13); }'),
        ("a.c", "test_tax", "static void test_tax(void) { assert(f() == 12); }\nint b = 13;"),
        ("a.exs", "tax", 'defmodule A do\ntest "tax" do\nassert f() == 12\nend\ntest "b" do\n13\nend\nend\n'),
        ("a.dart", "tax", "void main() { test('tax', () { expect(f(), 12); }); test('b', () => 13); }"),
        ("a.scala", "tax", 'class A { test("tax") { assert(f() == 12) }\n test("b") { 13 } }'),
        ("a.lua", "tax", 'it("tax", function() assert.equal(12, f()) end)\nit("b", function() g(13) end)'),
        ("a.sh", "test_tax", "test_tax() { assertEquals 12 $(f); }\nb() { echo 13; }"),
    ],
)
def test_a_body_is_found_whatever_its_layout(path, name, text):
    body = "\n".join(find_test(Source(path, text), name).body)
    assert "12" in body
    assert "13" not in body


def test_a_test_that_was_renamed_and_moved_with_its_subject():
    changes = [Change(OLD, "deleted", TEXT), Change(NEW, "added", None, TEXT.replace("clamp", "bound"))]
    assert renamed(FAILURE, changes).label == f"{NEW}::test_bound"
    assert renamed(FailedTest(file=OLD), changes).label == NEW


def test_a_new_name_keeps_the_class_and_the_parameter():
    change = Change(OLD, "modified", TEXT, TEXT.replace("test_clamp", "test_top"))
    assert renamed(FailedTest(file=OLD, name="T::test_clamp[1]"), [change]).name == "T::test_top[1]"


@pytest.mark.parametrize(
    "after", [TEXT + "\n", "def test_other():\n    assert True\n", TEXT.replace("test_clamp", "old_clamp")]
)
def test_one_that_stayed_or_went_was_not_renamed(after):
    assert renamed(FAILURE, [Change(OLD, "modified", TEXT, after)]) is None
