"""Expressions that test one value, each with the values on and around its edges."""

import random
from typing import Any

Comparison = tuple[str, list[Any]]
OPTIONS = ["day", "night", "away"]


def of_number(rng: random.Random, x: str, mark: float) -> Comparison:
    """Comparisons with the same `mark` overlap narrowly, or just fail to."""
    c = mark + rng.choice([0, 0, 0, 1, -1, 0.5])
    edge = [c + 1, c - 1, c, c + 0.001, c - 0.001]
    order = rng.choice([">", ">", "<", "<", ">=", "<="])
    if rng.random() < 0.4:
        return f"{x} {rng.choice([order, order, order, '==', '!='])} {c}", edge
    return rng.choice([
        (f"({x} || 0) {order} {c}", edge),
        (f"({x} ?? {rng.choice([0, c + 5])}) {order} {c}", edge),
        (f"({x} && {x}) {order} {c}", edge),
        (f"({x} > {c} ? {x} : 0) > {c + 3}", [c + 4, c, c + 3, c + 3.001]),
        (f"({x} < 0 ? -{x} : {x}) {order} {c}", [*edge, -c - 1, -c]),
        (f"round({x} * 2) == {round(c * 2) + 1}", [c + 0.5, c, c + 0.25, c + 0.749, c + 0.75]),
        (f"abs({x} - {c}) {order} 2", [c, c + 3, c + 2, c - 2, c - 3]),
        (f"{x} * 2 + 1 {order} {c * 2 + 1}", edge),
        (f"{c} - {x} {order} 0", edge),
        (f"{x} / 4 {order} {c / 4}", edge),
        (f"floor({x}) == {int(c)}", [int(c) + 0.5, int(c) + 1, int(c), int(c) - 0.001]),
        (f"{x} % 7 == 3", [10, 11, 3, int(c) // 7 * 7 + 10, int(c) // 7 * 7 - 4]),
        (f"{rng.choice(['min', 'max'])}({x}, {c + rng.choice([-1, 0, 1])}) {order} {c}", edge),
        (f"constrain({x}, 0, {abs(c) + 1}) {order} {c}", edge),
        (f"({x} > {c} and {x} < {c + 0.25})", [c + 0.125, c, c + 0.25]),
        (f"contains([{c}, {c + 7}], {x} + 0)", [c + 7, c + 1, c]),
    ])


def of_text(rng: random.Random, x: str, mark: float) -> Comparison:
    word, other = rng.sample(["wash", "rinse", "spin"], 2)
    c = int(mark)
    numerals = [str(c + 1), str(c), f"{c}.0", f"{c}.5", str(c - 1), word]
    return rng.choice([
        (f'{x} == "{word}"', [word, other, word.upper()]),
        (f'{x} != "{word}"', [word, other]),
        (f'({x} != "{word}" and {x} != "{other}")', [word, "drain", other]),
        (f"{x} {rng.choice(['>', '<', '>=', '=='])} {c}", numerals),
        (f'({x} == {c} and {x} != "{c}")', [f"{c}.0", str(c), word]),
        (f'{x} > "{word}"', [word + "a", word, "a", "z"]),
        (f'lower({x}) == "{word}"', [word.upper(), other, word]),
        (f'startsWith({x}, "{word[:2]}")', [word[:2] + "x", other, word]),
        (f"len({x}) > 6", ["prewashing", word]),
        (f'contains(["{word}", "{other}"], {x})', [word, "drain", other]),
    ])


def of_anything(rng: random.Random, x: str, mark: float) -> Comparison:
    c = int(mark)
    expression, values = rng.choice([of_number, of_number, of_text])(rng, x, mark)
    return rng.choice([
        (expression, [*values, str(values[0])]),
        (expression, [*values, None, True]),
        (f"({x} == {c} and {x} !== {c})", [str(c), c]),
        (f"(not ({x} > {c}) and not ({x} <= {c}))", ["word", c, [1, 2]]),
        (f"({x} and {x} != true)", [2, True, False, "word"]),
        (f'{x} + 1 == "{c}1"', [str(c), c]),
        (f"{x} == null", [None, 0]),
        (f'typeof({x}) == "{rng.choice(["string", "array", "boolean"])}"', ["word", [1], True, 0]),
        (x, [True, False, "word", 0]),
    ])


def of_select(rng: random.Random, x: str, mark: float) -> Comparison:
    return f'{x} {rng.choice(["==", "==", "!="])} "{rng.choice(OPTIONS)}"', OPTIONS


def of_binary(rng: random.Random, x: str, mark: float) -> Comparison:
    return rng.choice([x] * 7 + [f"(not {x})", f"(not {x})", f"({x} ?? true)", f"({x} ?? false)"]), [True, False]


BY_TYPE = {"number": of_number, "text": of_text, "any": of_anything, "select": of_select, "binary": of_binary}
