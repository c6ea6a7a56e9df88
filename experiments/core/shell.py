"""Quotes a command for the shells of the system that it is written on."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w./\\:=+-]+")
_SPECIAL_IN_POWERSHELL = re.compile("[$`“”„]")  # even between double quotes


def quoted_command(words: Iterable[str], platform: str = sys.platform) -> str:
    if platform == "win32":
        return " ".join(map(_quoted_for_windows, words))
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """PowerShell and cmd both take double quotes. Where no spelling suits both, this is PowerShell's.

    `subprocess.list2cmdline` quotes for no shell, and would leave the > of `wilds>0` to redirect the output.
    """
    if _PLAIN.fullmatch(word):
        return word
    if _SPECIAL_IN_POWERSHELL.search(word):
        return "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'"
    return '"' + word.replace('"', '""') + '"'
