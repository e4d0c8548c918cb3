"""The values of short games in normal play."""

from __future__ import annotations

from fractions import Fraction

from ._errors import InputError
from ._native import calculate
from ._results import Picture


class Value:
    """A canonical form, such as `Value("{1|-1}")`, `Value("*2")` or `Value(3)`.

    Values add, subtract and compare. Two that are confused are neither equal, nor less, nor more.
    """

    _text: str

    def __init__(self, value: Value | str | int | Fraction) -> None:
        self._text = value._text if isinstance(value, Value) else calculate("read", str(value))[0]

    @classmethod
    def _ask(cls, question: str, *values: Operand) -> list[Value]:
        results = []
        for text in calculate(question, *map(str, values)):
            results.append(cls.__new__(cls))
            results[-1]._text = text
        return results

    def _compare(self, other: Operand) -> str:
        return calculate("compare", self._text, str(other))[0]

    def __add__(self, other: Operand) -> Value:
        return self._ask("add", self, other)[0]

    __radd__ = __add__

    def __neg__(self) -> Value:
        return self._ask("negate", self)[0]

    def __sub__(self, other: Operand) -> Value:
        return self + -Value(other)

    def __rsub__(self, other: Operand) -> Value:
        return -self + other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value | int | Fraction):
            return NotImplemented
        return self._text == str(other)

    def __hash__(self) -> int:
        is_number = set(self._text) <= set("-/0123456789")
        return hash(Fraction(self._text) if is_number else self._text)

    def __lt__(self, other: Operand) -> bool:
        return self._compare(other) == "<"

    def __le__(self, other: Operand) -> bool:
        return self._compare(other) in ("<", "=")

    def __gt__(self, other: Operand) -> bool:
        return self._compare(other) == ">"

    def __ge__(self, other: Operand) -> bool:
        return self._compare(other) in (">", "=")

    def is_confused_with(self, other: Operand) -> bool:
        """Whether the first player wins the difference."""
        return self._compare(other) == "||"

    @property
    def left(self) -> list[Value]:
        """What Left can move to."""
        return self._ask("left", self)

    @property
    def right(self) -> list[Value]:
        """What Right can move to."""
        return self._ask("right", self)

    @property
    def outcome_class(self) -> str:
        """`L` or `R` if that side wins, `N` if the first player does, and `P` if the second."""
        return calculate("outcome", self._text)[0]

    @property
    def temperature(self) -> Fraction:
        """How much is at stake. An integer has -1."""
        return Fraction(calculate("temperature and mean", self._text)[0])

    @property
    def mean(self) -> Fraction:
        """What it is worth on average in a sum of many copies."""
        return Fraction(calculate("temperature and mean", self._text)[1])

    @property
    def atomic_weight(self) -> Value:
        """About how many ups an all-small game is. Any other raises `InputError`."""
        for weight in self._ask("atomic weight", self):
            return weight
        raise InputError(f"only an all-small game has an atomic weight, and {self} is none")

    def cool(self, tax: Operand) -> Value:
        """The game in which each move costs `tax`, a number of at least 0."""
        return self._ask("cool", self, tax)[0]

    def heat(self, bonus: Operand) -> Value:
        """The game in which each move gains `bonus`."""
        return self._ask("heat", self, bonus)[0]

    def __format__(self, notation: str) -> str:
        """`f"{value:cgsuite}"` and `f"{value:cgt}"` write it as those programs do."""
        if notation in ("cgsuite", "cgt"):
            return calculate(notation, self._text)[0]
        return format(self._text, notation)

    def thermograph(self) -> Picture:
        """Its stops at each temperature."""
        return Picture(calculate("draw", self._text)[0])

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Value({self._text!r})"


Operand = Value | str | int | Fraction
