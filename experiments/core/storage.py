"""Reads saved results."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from jinja2 import UndefinedError
from pydantic import TypeAdapter, ValidationError

from experiments.core.estimates import FIELDS, FORMAT, Estimates, ResultRow, Run
from sim import migrations
from sim.errors import InputError
from variants.registry import preset_options

_ROWS = TypeAdapter(list[ResultRow])
_DAMAGE = LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError, UndefinedError


def read_estimates(path: str | Path) -> Estimates:
    """Read a result's JSON file, and refuse one that is damaged or in a newer format."""
    try:
        stored = json.loads(Path(os.path.expanduser(path)).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise damaged(path, f"it is not whole JSON ({error})") from None
    run = stored.get("run") if isinstance(stored, dict) else None
    if not isinstance(run, dict) or type(run.get("format")) is not int:
        raise damaged(path, "it does not say what run it is from")
    if run["format"] > FORMAT:
        raise InputError(
            f"'{path}' is in format {run['format']}, from {run.get('product', 'a newer cardlab')}. "
            f"This one reads up to format {FORMAT}: upgrade cardlab to open it."
        )
    with errors_as_damage(path):
        stored = migrations.result(stored, preset_options())
    run = stored["run"]
    try:
        rows = _ROWS.validate_python(_nested(stored["rows"]))
    except ValidationError as error:
        number, *field = error.errors()[0]["loc"]
        raise damaged(path, f"the {' '.join(map(str, field))} of row {number} is missing or wrong") from None
    except (KeyError, TypeError, AttributeError):
        raise damaged(path, "it has no list of rows") from None
    if any(isinstance(value, list | dict) for row in rows for value in row.more.values()):
        raise damaged(path, "a row holds a list where a value should be")
    if len(rows) != run.pop("rows", len(rows)):
        raise damaged(path, "rows have been lost or added")
    return Estimates(cast(Run, run), rows)


def _nested(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A row keeps the further columns in which it has a value. One that is empty throughout stays too."""
    used = {name for record in records for name, value in record.items() if value is not None}
    return [
        {name: value for name, value in record.items() if name in FIELDS}
        | {"more": {n: v for n, v in record.items() if n not in FIELDS and (v is not None or n not in used)}}
        for record in records
    ]


def damaged(path: str | Path, reason: str) -> InputError:
    return InputError(f"'{path}' is damaged, or is not a cardlab result: {reason}.")


@contextmanager
def errors_as_damage(path: str | Path) -> Iterator[None]:
    """Report an error in showing a stored result as damage to its file."""
    try:
        yield
    except _DAMAGE as error:
        raise damaged(path, f"part of it is missing or wrong ({error})") from None


def results_in(place: Path) -> list[Path]:
    """A result's file, or those of a folder. Other JSON files there are passed over."""
    place = Path(os.path.expanduser(place))
    if not place.exists():
        raise InputError(f"There is no folder '{place}'.")
    if not place.is_dir():
        return [place]
    files = sorted(file for file in place.glob("*.json") if file.is_file())
    found = [file for file in files if _is_ours(file)] or files
    if not found:
        raise InputError(f"The folder '{place}' holds no saved result. Make one with --out.")
    return found


def _is_ours(file: Path) -> bool:
    with file.open("rb") as opened:
        return file.with_suffix(".parquet").exists() or b'"product": "cardlab' in opened.read(200)
