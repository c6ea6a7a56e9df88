"""Brings the Chinese catalogue up to date with the source: `python -m cardlab.tools.translations`.

A new text gets an empty entry to fill in. A reworded one gets the Chinese of its nearest old wording, marked
as fuzzy until someone has checked it. An entry that nothing uses any more is removed.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from cardlab.cli.catalogue import experiments_by_command
from cardlab.tools.error_texts import OF_LIBRARIES, wordings_in
from cardlab.web.form import choices_of
from experiments.comparison.build import comparison
from experiments.comparison.scorecard import SCORECARD
from experiments.core.commands import ScorecardArguments
from experiments.core.experiment import describe_variant
from experiments.paper.experiment import PaperExperiment
from experiments.render.i18n import CATALOGUE
from experiments.render.titles import Titles
from experiments.simulation.events import columns_of
from sim.analysis.tables import PREFIXES
from sim.cards.functions import NO_FUNCTION_CARDS, PAPER_TITLES
from sim.writing import write_whole
from variants import Variant, files, load
from variants.registry import presets

_ROOT = Path(__file__).parents[2]
_EXTRACTORS = [("**.html", "jinja2"), ("**.js", "javascript")]
# The calls that translate texts, and which of their positional arguments may hold any.
_TRANSLATED = {
    **dict.fromkeys(("tr", "N_", "_styled", "message", "refusal", "say"), slice(1)),
    **dict.fromkeys(
        ("paragraph", "tabulate", "ReportTable", "Section", "Document", "new_figure", "new_plot"), slice(None)
    ),
    **dict.fromkeys(("Heading", "label", "dot_plot"), slice(1, None)),
}
# Babel's own header has dates, which would make every two changes conflict.
_HEADER = rb"""# The Chinese for each English text. Both must have the same {fields}.
# To update this file, run `python -m cardlab.tools.translations`. docs/architecture.md lists the terms.
msgid ""
msgstr ""
"Language: zh\n"
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=1; plural=0;\n"

"""


def _texts_of_variant(variant: Variant[Any]) -> Iterator[str]:
    """Yield the texts of a game's options, columns and metrics, which `variants` defines without marks."""
    asked: list[str] = []

    def note(text: str) -> str:
        asked.append(text)
        return text

    files.template(variant, note)
    titles = Titles(describe_variant(variant))
    schema, of_rows = (
        variant.schema(),
        [f"{row}_cards" for row in variant.function_cards.rows if row not in PAPER_TITLES],
    )
    yield from asked
    # A text that names an added row of cards is composed from the row's title.
    yield from (name for name in schema.valued if name not in of_rows)
    yield from (title for name, title in schema.notable.items() if name not in of_rows)
    yield from ("JOKER_S", "JOKER_B", *NO_FUNCTION_CARDS.numbers)
    for experiment in experiments_by_command(variant).values():
        for column in columns_of(variant, experiment.simulations[0], per_turn=True).plain.values():
            title, _, rest = column.meaning.partition(": ")
            yield from (title, rest if " " in rest else "")
        for metric in experiment.metrics.values():
            yield from ("" if metric.name in of_rows else metric.title, metric.axis)
            if metric.axis not in ("Player", "Card"):
                for key in (*metric.ratios, *(metric.histogram.keys if metric.histogram else ())):
                    words = re.findall("[a-z_]{2,}", key or "")
                    yield from (word for word in words if not titles.own_kind(word))


def _texts_of_measures() -> Iterator[str]:
    """Yield the texts that the scorecard and the paper's experiments put in their records."""
    yield from (phrase for measure in SCORECARD for phrase in measure.phrases)
    records = [
        comparison(list(presets()), ScorecardArguments()).record(1),
        *PaperExperiment("quick").record(1)["parts"].values(),
    ]
    for about in (about for record in records for about in record.get("metrics", {}).values()):
        yield from (about.get(field, "") for field in ("title", "meaning", "group", "axis"))


@cache
def _modules(package: str) -> list[ast.Module]:
    return [ast.parse(path.read_bytes()) for path in (_ROOT / package).rglob("*.py")]


def _nodes(*packages: str) -> Iterator[ast.AST]:
    return (node for package in packages for module in _modules(package) for node in ast.walk(module))


def _texts_of_errors() -> Iterator[str]:
    yield from OF_LIBRARIES
    for package in ("sim", "variants", "experiments", "cardlab"):
        for module in _modules(package):
            yield from wordings_in(module)


def _literals(*nodes: ast.AST) -> Iterator[str]:
    """Yield the texts that these expressions are, list, or choose between."""
    for node in nodes:
        match node:
            case ast.Constant(value=str(text)):
                yield text
            case ast.IfExp():
                yield from _literals(node.body, node.orelse)
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.BoolOp(values=parts):
                yield from _literals(*parts)
            case ast.Starred(value=part) | ast.ListComp(elt=part) | ast.GeneratorExp(elt=part):
                yield from _literals(part)


def _texts_of_code() -> Iterator[str | tuple[str, ...]]:
    """Yield the texts that the code translates. A count has two, its singular and its plural."""
    for node in _nodes("variants", "experiments", "cardlab"):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            yield from _literals(*node.args[_TRANSLATED.get(name, slice(0))])
            if name == "ngettext":
                yield tuple(_literals(*node.args))


def stored() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file)


def in_use() -> Catalog:
    """Return a catalogue, without translations, of the texts that people can be shown."""
    found = Catalog()
    for package in ("experiments", "cardlab"):
        for _, _, text, _, _ in extract_from_dir(
            _ROOT / package, _EXTRACTORS, keywords={"tr": None, "N_": None}
        ):
            found.add(text)
    texts = [*_texts_of_code(), *PREFIXES.values(), *_texts_of_measures()]
    for name, (description, _) in presets().items():
        found.add(name, context="preset")
        for value in choices_of(load(name)):
            found.add(value, context="value")
        texts += [description, *_texts_of_variant(load(name))]
    for text in filter(None, texts):
        found.add(text)
    for text in _texts_of_errors():
        found.add(text, context="error")
    # The engine cannot mark its names of cards and colours, so those that someone has translated count.
    unmarked = set(_literals(*_nodes("sim", "variants")))
    for message in stored():
        if message.id and message.id in unmarked and message.context not in ("preset", "value", "error"):
            found.add(message.id, context=message.context)
    return found


def updated() -> bytes:
    """Return the catalogue's file as it should be: sorted, and without line numbers or dates."""
    catalogue = stored()
    catalogue.update(in_use())
    for message in catalogue:
        message.flags &= {"fuzzy"}
    body = BytesIO()
    write_po(
        body, catalogue, width=0, no_location=True, omit_header=True, sort_output=True, ignore_obsolete=True
    )
    return _HEADER + body.getvalue()


if __name__ == "__main__":
    write_whole(CATALOGUE, updated())
