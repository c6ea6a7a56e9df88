"""Variant files: TOML with a `base` preset and any options, read as people really save them."""

import json
import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import charset_normalizer

from sim.errors import InputError, nearest
from sim.parsing import find_name, folded, tidy
from variants.base import Variant

FORMAT = 1
MAX_BYTES = 1_000_000
_LONGEST_TITLE = 100
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030"]
_ANY_MESS = 1.0  # By default a short file with many symbols, such as ♠♥♦♣, would not count as text.
# A value that TOML would want in plain quotes: A, True, any_pass, “guandan” or 3,2,1.
_BARE_VALUE = re.compile(r"(?m)^([^\S\n]*+[\w-]++)[^\S\n]*+[=＝][^\S\n]*+([^\s\"'\[{#][^#\n]*+)")


def exists(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))


def is_meant(name: str) -> bool:
    """Say whether a name that is no preset was meant as a file."""
    return ".toml" in name.lower() or os.sep in name or os.path.isfile(os.path.expanduser(name))


def read(path: str) -> tuple[str, str, dict[str, Any]]:
    """Return a file's base preset, its title and its options."""
    fields: dict[str, Any] = {}
    for key, value in _parse(_text_of(path)).items():
        for name, given in (
            value.items() if folded(key) == "options" and type(value) is dict else [(key, value)]
        ):
            if folded(name) in fields:
                raise InputError(f"'{name}' is given twice.")
            fields[folded(name)] = given
    if find_name(version := fields.pop("format", FORMAT), [str(FORMAT)]) is None:
        raise InputError(f"Its format is {version}, but this cardlab reads format {FORMAT}. Try upgrading.")
    if "base" not in fields:
        hint = nearest("base", fields)
        question = f" Is '{hint}' misspelt?" if hint else ""
        raise InputError(f'It needs a line such as base = "guandan".{question}')
    title = str(fields.pop("name", "")).strip() or Path(path).stem
    if len(title) > _LONGEST_TITLE or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", title):
        raise InputError(f"Its name must be one line of text, of at most {_LONGEST_TITLE} characters.")
    return str(fields.pop("base")), title, fields


def _text_of(path: str) -> str:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        notepad = f" There is a '{path}.txt'." if exists(f"{path}.txt") else ""
        raise InputError(f"Cannot read this file: {error.strerror}.{notepad}") from None
    if len(data) > MAX_BYTES:
        raise InputError("It is over 1 MB, which no variant file needs.")
    text = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS).best()
    if text is None:
        raise InputError("It is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", str(text))


def _parse(text: str) -> dict[str, Any]:
    def quoted(line: re.Match[str]) -> str:
        return f"{tidy(line[1])} = {json.dumps(line[2].strip().strip('“”‘’'), ensure_ascii=False)} "

    try:
        return tomllib.loads(_BARE_VALUE.sub(quoted, text.replace("\xa0", " ").replace("\u3000", " ")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}. Each line should read option = value.") from None


def template(variant: Variant[Any], translate: Callable[[str], str] = str) -> str:
    """Return the text of a commented file that gives this variant."""
    lines = [
        "# " + translate("A cardlab variant. Change any value; an option that is left out is the base's."),
        f"format = {FORMAT}",
        f'base = "{variant.preset}"',
        f"name = {json.dumps(variant.title, ensure_ascii=False)}"
        if variant.title
        else '# name = "Our rules"  # ' + translate("in results; otherwise the name of this file"),
    ]
    options = variant.options
    for name, value in options.model_dump(mode="json").items():
        meaning = type(options).model_fields[name].description
        lines += [
            "",
            f"# {translate(str(meaning))}",
            f"# {translate('Allowed')}: {options.allowed(name, translate)}",
            f"{name} = {json.dumps(value)}",
        ]
    return "\n".join(lines) + "\n"
