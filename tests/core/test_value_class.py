from dataclasses import FrozenInstanceError, field, replace

import pytest

from foreman_daemon.core.value_class import frozen_class, value_class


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


def test_a_frozen_value_refuses_an_assignment():
    @frozen_class
    class Move:
        path: str

    with pytest.raises(FrozenInstanceError):
        Move("a").path = "b"
    assert Move("a") == Move("a") != Move("b")
