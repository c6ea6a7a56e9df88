"""Variant files: TOML with a `base` preset and any options, read as people really save them."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import charset_normalizer

from sim.errors import InputError, excerpt, nearest
from sim.parsing import find_name, folded, tidy
from variants.base import Variant
from variants.options import Options

FORMAT = 1
MAX_BYTES = 1_000_000
LONGEST_TITLE = 100
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030"]
# GBK's ASCII, punctuation, pinyin and everyday Chinese characters, which are those of GB 2312.
_EVERYDAY_GBK = re.compile(rb"(?:#[^\r\n]*|[\0-\x7f]|[\xa1-\xa3\xa8\xb0-\xf7][\xa1-\xfe])*+")
_ANY_MESS = 1.0  # By default a short file with many symbols, such as ♠♥♦♣, would not count as text.
# A value that TOML would want in plain quotes: A, True, any_pass, “guandan” or 3,2,1.
_KEY = r"(?m)^([^\S\n]*+[\w.-]++)[^\S\n]*+[=＝][^\S\n]*+"
_BARE_VALUE = re.compile(_KEY + r"""(“[^”\n]*+”(?=[^\S\n]*+(?:#|$))|[^\s"'\[{#][^#\n]*+)""")
# Text or a list on one line, which may follow a full-width sign or hold such values: [red，“yellow”].
_QUOTED_OR_LIST = re.compile(_KEY + r"""(["']|\[[^\[\]#\n]*+[\]】］])""")
# A table's heading, also as it comes from a Chinese keyboard: 【cards。skip】.
_HEADING = re.compile(r"(?m)^[^\S\n]*+[\[【［]([\w .。．-]++)[\]】］](?=[^\S\n]*+(?:#|$))")
# tomllib's memory grows as the square of a key's parts, and Python refuses to read a number of many digits.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_TOO_LONG = {
    "a key of more than 16 parts": re.compile(rf"(?a)(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{16}}"),
    "a number of more than 500 digits": re.compile(r"(?a)\b\d\w{500}"),
}
_ABOUT_TABLES = {
    "kinds": (
        "Each kind of play but bombs is a table below. To add one, copy a table and rename it.",
        "A play is a body of one rank or of ranks in a row, and any attached cards, which do not rank.",
        "To take one out, name it in without_kinds, above. The keys of a table are these:",
    ),
    "cards": (
        "Each function card is a table below. To add one, copy a table and rename it.",
        "To take one out, set its copies to 0. The keys of a table are these:",
    ),
}


def exists(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))


def is_meant(name: str) -> bool:
    """Say whether a name that is no preset was meant as a file."""
    return ".toml" in name.lower() or os.sep in name or os.path.isfile(os.path.expanduser(name))


def read(path: str) -> tuple[str, str, dict[str, Any]]:
    """Return a file's base preset, its title and its options."""
    return read_text(_text_of(path), Path(path).stem)


def read_text(text: str, default_title: str) -> tuple[str, str, dict[str, Any]]:
    """Return the base preset, the title and the options that a file's text gives."""
    fields: dict[str, Any] = {}
    for key, value in _parse(text).items():
        for name, given in (
            value.items() if folded(key) == "options" and type(value) is dict else [(key, value)]
        ):
            if folded(name) in fields:
                raise InputError(f"'{name}' is given twice.")
            fields[folded(name)] = given
    if find_name(version := fields.pop("format", FORMAT), [str(FORMAT)]) is None:
        found = excerpt(version)
        raise InputError(f"Its format is {found}, but this cardlab reads format {FORMAT}. Try upgrading.")
    if "base" not in fields:
        hint = nearest("base", fields)
        question = f" Is '{hint}' misspelt?" if hint else ""
        if fields.keys() & _ABOUT_TABLES and not hint:
            question = " It goes above the tables."
        raise InputError(f'It needs a line such as base = "guandan".{question}')
    title = checked_title(str(fields.pop("name", "")).strip() or default_title)
    return str(fields.pop("base")), title, fields


def checked_title(title: str) -> str:
    if len(title) > LONGEST_TITLE or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", title):
        raise InputError(f"Its name must be one line of text, of at most {LONGEST_TITLE} characters.")
    return title


def _text_of(path: str) -> str:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        notepad = f" There is a '{path}.txt'." if exists(f"{path}.txt") else ""
        raise InputError(f"Cannot read this file: {error.strerror}.{notepad}") from None
    if len(data) > MAX_BYTES:
        raise InputError("It is over 1 MB, which no variant file needs.")
    return decoded(data)


def decoded(data: bytes) -> str:
    """Return a file's text, whichever of the usual encodings and line ends it was saved with.

    Nothing in a few bytes tells GBK's rarer characters from Big5 or from a Western code page. So outside
    a comment they are refused, and what is valid UTF-8 is taken as that.
    """
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS)
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    is_unicode = text is not None and (text.encoding == "utf_8" or b"\0" in data)  # UTF-16 has zeros.
    if not (is_unicode or (text and text.encoding == "gb18030" and _EVERYDAY_GBK.fullmatch(data))):
        raise InputError("It is not text in UTF-8, UTF-16 or simplified Chinese GBK. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", str(text))


def _parse(text: str) -> dict[str, Any]:
    text = _HEADING.sub(_mended_heading, text.replace("\xa0", " ").replace("\u3000", " "))
    for what, pattern in _TOO_LONG.items():
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"Line {line} has {what}, which no option needs.")
    try:
        return tomllib.loads(_QUOTED_OR_LIST.sub(_mended_line, _BARE_VALUE.sub(_quoted_line, text)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}. Each line should read option = value.") from None


def _as_toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _mended_heading(heading: re.Match[str]) -> str:
    return "[" + ".".join(_as_toml(folded(part)) for part in re.split("[.。．]", heading[1])) + "]"


def _quoted_line(line: re.Match[str]) -> str:
    return f"{tidy(line[1])} = {_as_toml(line[2].strip().strip('“”‘’'))} "


def _mended_line(line: re.Match[str]) -> str:
    """A list that is no TOML becomes text, which its option reads as it would after `--set`."""
    if line[2].startswith("["):
        try:
            tomllib.loads(f"list = {line[2]}")
        except tomllib.TOMLDecodeError:
            return _quoted_line(line)
    return f"{tidy(line[1])} = {line[2]}"


def template(variant: Variant[Any], translate: Callable[[str], str] = str) -> str:
    """Return the text of a commented file that gives this variant."""
    lines = [
        "# " + translate("A cardlab variant. Change any value; an option that is left out is the base's."),
        f"format = {FORMAT}",
        f'base = "{variant.preset}"',
        f"name = {_as_toml(variant.title)}"
        if variant.title
        else '# name = "Our rules"  # ' + translate("in results; otherwise the name of this file"),
    ]
    options = variant.options
    for name, value in options.settings().items():
        if "." not in name:
            lines += ["", *_explained(options, name, translate), f"{name} = {_as_toml(value)}"]
    return "\n".join([*lines, *_tables(options, translate)]) + "\n"


def _explained(options: Options, name: str, translate: Callable[[str], str], start: str = "") -> list[str]:
    values = options.values(name)
    allowed = f"{translate('Allowed')}: {values.allowed(translate)}"
    return [f"# {start}{translate(values.meaning)}", f"# {' ' * len(start)}{allowed}"]


def _tables(options: Options, translate: Callable[[str], str]) -> Iterator[str]:
    """Yield the lines that explain the keys of each sort of table once, and then those of its tables."""
    for table, rows in options.rows_by_table().items():
        yield from ("", *(f"# {translate(line)}" for line in _ABOUT_TABLES[table]))
        first, row = next(iter(rows.items()))
        for key in row.settings():
            yield from _explained(options, f"{table}.{first}.{key}", translate, f"  {key:9}")
        for name, row in rows.items():
            yield from ("", f"[{table}.{name}]")
            for key, value in row.settings().items():
                option = options.option_named(f"{table}.{name}.{key}")
                if "." in option:
                    yield f"{key} = {_as_toml(value)}"
                else:
                    yield "# " + translate("{key} is set by {option}, above.").format(key=key, option=option)
