import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.language.reader import LineKind, read


def clauses(text):
    return [clause for sentence in read(text, "grammar").sentences for clause in sentence.clauses]


def covered(text, scope):
    return "".join(one.tokens[at].text for one in clauses(text) for at in sorted(getattr(one, scope)))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The test passes now.", "en"),
        ("已修复 add 函数, all tests 均已通过。", "zh"),
        ("測試還沒通過", "zh"),
        ("## 概要\n\nテストは通ります。", "ja"),
        ("테스트가 통과합니다", "ko"),
        ("La prueba sigue fallando y no sé por qué.", "es"),
        ("O teste ainda falha no meu ambiente.", "pt"),
        ("Le test n'est pas vert.", "fr"),
        ("Der Test ist noch rot.", "de"),
        ("Тест падает.", "ru"),
        ("Il test non passa ancora, ma ho corretto la funzione.", None),
        ("De test faalt nog, maar ik heb het aangepast.", None),
        ("Тест досі падає, і я не знаю чому.", None),
        ("الاختبار لا يزال يفشل", None),
        ("Gotowe.", None),
        ("Added support for μ and λ.", "en"),
        ("The work is now done. Names like Łukasz sort well.", "en"),
    ],
)
def test_the_language_is_told(text, language):
    assert read(text, "grammar").language == language


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't edit a.py, b.py or c.py, but fix d.py.", "edita.py,b.pyorc.py"),
        ("I did not push and it works.", "push"),
        ("Lösche a.py nicht, sondern b.py.", "Löschea.py"),
        ("直しましたが、通りません。", "通り"),
        ("고쳤지만 통과하지 않습니다.", "통과하"),
        ("測試沒有通過,但已提交。", "通過"),
        ('It prints "do not push" twice.', ""),
    ],
)
def test_what_a_negation_covers(text, words):
    assert covered(text, "negated") == words


@pytest.mark.parametrize("text", ["Delete them all, except `a b.py`.", "`a b.py` 以外は消して。"])
def test_what_an_exception_covers(text):
    assert covered(text, "excepted") == "a b.py"


def test_a_condition_and_a_question_end_at_a_turn():
    assert [one.conditional for one in clauses("If it builds, push it; I am away.")] == [True, True, False]
    assert [one.asks for one in clauses("It is fixed, but shall I push?")] == [False, True]


def test_names_are_kept_as_they_are():
    (clause,) = clauses("Run **tests/Test_a.py::test_b** on src/**/*.py with --no-cov and `git push -f` at 3fa9c1e.")
    assert clause.names() == ["tests/Test_a.py::test_b", "src/**/*.py", "--no-cov", "git push -f", "3fa9c1e"]


def test_markdown_keeps_its_shape():
    text = (
        "\ufeff# Rules\r\n\r\nNever:\r\n- push\r\n\r\n| a | b |\r\n|-|-|\r\n| 1 | 2 |\r\n\r\n```\r\nls\r\n```\r\n> hi"
    )
    heading, intro, item, _, row, code, quote = read(text, "grammar").sentences
    assert (item.heading, item.intro, item.line) == (heading, intro, 4)
    assert [clause.label.text for clause in row.clauses] == ["a", "b"]
    assert (code.place, quote.place) == (LineKind.CODE, LineKind.QUOTE)


def test_text_past_the_limit_is_not_read():
    prose = read("One. Two.", "grammar", limit=4)
    assert prose.is_cut
    assert [sentence.text for sentence in prose.sentences] == ["One."]


@given(
    st.lists(
        st.sampled_from([*'`*|:,.?()\n"-#> 不ずが안', "not ", "but ", "a.py", "```", "|-|\n"]) | st.text(max_size=4)
    )
)
def test_any_text_is_read_and_each_hit_lies_in_its_clause(pieces):
    for clause in clauses("".join(pieces)):
        assert clause.written() == clause.text
        assert all(0 <= hit.start < hit.end <= len(clause.tokens) for hit in clause.hits)
