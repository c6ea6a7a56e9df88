"""Finds the wordings of errors in the source, for the catalogue of translations.

They are plain strings and f-strings, so that code in any package can raise one. Each field becomes its
number, as in `There is no folder '{0}'.`, and `experiments.render.messages` matches a message against them.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from itertools import count

# The calls that are given an error's text or a part of it, and the place of that argument.
_CALLS = {
    **dict.fromkeys(("InputError", "IllegalMove", "GameError", "RunError", "MissingRuntime"), 0),
    **dict.fromkeys(("unknown", "match_name", "read_number", "whole_number", "_lacks", "kind"), 0),
    **dict.fromkeys(("BotError", "Forfeit", "failure"), 0),
    **dict.fromkeys(("damaged", "read_target"), 1),
    **dict.fromkeys(("name_cards", "suit_up"), 3),
}
_WORDED = re.compile(r"(^| )[A-Za-z]{2,}($|[ .,:])|\}[:.] \{")  # It has a word, or joins two texts.
OF_LIBRARIES = (
    "Got unexpected extra argument(s) ({0})",
    "Invalid value for '{0}': '{1}' is not one of {2}.",
    "Missing argument '{0}'.",
    "Missing option '{0}'.",
    "No such command '{0}'.",
    "No such command '{0}'. Did you mean {1}?",
    "No such option: {0}",
    "No such option: {0} (Possible options: {1})",
    "Option '{0}' does not take a value.",
    "Option '{0}' requires an argument.",
    "Is a directory",
    "No space left on device",
    "No such file or directory",
    "Permission denied",
)


def wordings_in(module: ast.Module) -> Iterator[str]:
    constants = _assigned(module.body)
    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef):
            nodes = list(ast.walk(function))
            for call in (node for node in nodes if isinstance(node, ast.Call)):
                place = _CALLS.get(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))
                if place is not None and place < len(call.args):
                    found = _wordings(call.args[place], constants | _assigned(nodes))
                    yield from (text for text in found if _WORDED.search(text))


def _assigned(nodes: list[ast.stmt] | list[ast.AST]) -> dict[str, list[ast.expr]]:
    found: dict[str, list[ast.expr]] = {}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                found.setdefault(name, []).append(value)
    return found


def _wordings(node: ast.expr, assigned: Mapping[str, list[ast.expr]]) -> Iterator[str]:
    """Yield the texts that an expression may be, and those that its fields may be."""
    match node:
        case ast.Constant(value=str(text)):
            yield _escaped(text)
        case ast.IfExp():
            yield from _wordings(node.body, assigned)
            yield from _wordings(node.orelse, assigned)
        case ast.Name(id=name):
            for value in assigned.get(name, ()):
                yield from _wordings(value, {**assigned, name: []})
        case ast.JoinedStr(values=parts):
            wording, numbers = "", count()
            for part in parts:
                if isinstance(part, ast.FormattedValue):
                    if not wording.endswith("'"):  # What is quoted stays as it is.
                        yield from _wordings(part.value, assigned)
                    wording += f"{{{next(numbers)}}}"
                else:
                    wording += next(_wordings(part, {}))
            yield wording


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
