from dataclasses import field, replace

from foreman_daemon.core.value_class import value_class


@value_class
class Step:
    path: str
    note: str = field(default="", compare=False, repr=False)


@value_class
class Removal(Step):
    recursive: bool = False


@value_class
class Creation(Step):
    recursive: bool = False


def test_values_are_equal_by_their_class_and_compared_fields():
    assert len({Removal("a"), Removal("a", note="again"), Removal("b"), Creation("a"), Step("a")}) == 4
    assert replace(Removal("a"), recursive=True) == Removal("a", recursive=True) != Removal("a")


def test_a_value_shows_its_fields():
    assert repr(Removal("a", note="hidden")) == "Removal(path='a', recursive=False)"
