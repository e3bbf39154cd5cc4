"""An adapter's options, from its key=value arguments and from a request."""

import difflib
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

Value: TypeAlias = bool | int | float | str


class BadOptionError(ValueError):
    """An unknown key, or a value that the option does not take."""


@dataclass(frozen=True)
class Option:
    """A setting of the engine. Its values have the type of `default`, and a bool is spelt on or off."""

    default: Value
    _: KW_ONLY
    cures: Sequence[Value] = ()  # the values that slipcheck should try on a failing trial
    choices: Sequence[str] = ()  # of a string; with none, any will do
    least: float = -math.inf  # of a number
    most: float = math.inf


def _spelling(value: Value) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def _number(key: str, text: str, option: Option) -> float:
    whole = isinstance(option.default, int)
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = math.nan
    if abs(number) == math.inf or not option.least <= number <= option.most:
        kind = "whole number" if whole else "number"
        raise BadOptionError(f"{key} must be a {kind} from {option.least:g} to {option.most:g}, not '{text}'")
    return number


def _parse(key: str, text: str, option: Option) -> Value:
    flag = isinstance(option.default, bool)
    if not flag and not isinstance(option.default, str):
        return _number(key, text, option)
    choices = ("on", "off") if flag else option.choices
    if choices and text not in choices:
        raise BadOptionError(f"{key} must be {' or '.join(choices)}, not '{text}'")
    return text == "on" if flag else text


def _unknown(key: str, declared: Mapping[str, Option]) -> BadOptionError:
    if close := difflib.get_close_matches(key, declared, n=1):
        return BadOptionError(f"unknown option '{key}'; did you mean '{close[0]}'?")
    return BadOptionError(f"unknown option '{key}'; the engine has {', '.join(declared) or 'none'}")


def read_options(texts: Mapping[str, str], declared: Mapping[str, Option]) -> dict[str, Value]:
    for key in texts:
        if key not in declared:
            raise _unknown(key, declared)
    return {key: _parse(key, text, declared[key]) for key, text in texts.items()}


def _split(arguments: Iterable[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for argument in arguments:
        key, equals, text = (part.strip() for part in argument.partition("="))
        if not equals:
            raise BadOptionError(f"expected key=value, not '{argument}'")
        if key in texts:
            raise BadOptionError(f"option '{key}' is given twice")
        texts[key] = text
    return texts


def read_arguments(declared: Mapping[str, Option], arguments: Iterable[str] | None = None) -> dict[str, Any]:
    """Each option's value: from the key=value `arguments`, by default those of the process, or else its default.

    A bad argument ends the process with status 2, by which slipcheck knows that an adapter refused its options.
    """
    try:
        given = read_options(_split(sys.argv[1:] if arguments is None else arguments), declared)
    except BadOptionError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    return {key: option.default for key, option in declared.items()} | given


def untried_cures(declared: Mapping[str, Option], in_force: Mapping[str, Value]) -> dict[str, list[str]]:
    """The `options` of the greeting: every cure but those that are in force anyway."""
    untried: dict[str, list[str]] = {}
    for key, option in declared.items():
        for text in map(_spelling, option.cures):
            if _parse(key, text, option) != in_force[key]:
                untried.setdefault(key, []).append(text)
    return untried
