"""Collects the English texts that people are shown, for the tests of their Chinese."""

import ast
import re
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import experiments
from experiments.cli import catalogue
from experiments.render import i18n
from experiments.simulation.build import play_experiment
from variants import files, load
from variants.registry import presets
from variants.uno_guandan.deals.draws import draw_simulation

_HOME = Path(experiments.__file__).parent
_WORDED = """
    advice/experiment advice/page cli/catalogue comparison/card_value comparison/conclusions comparison/lookup
    comparison/page comparison/plots comparison/scorecard output/pages output/saving paper/claims
    paper/evidence paper/report/* render/document render/fonts render/html render/i18n render/numbers
    render/style render/terminal render/transcript simulation/events simulation/page simulation/plots
"""
_PROSE = re.compile(r"^[A-Z][a-z]|[a-z] [a-zA-Z\d{]|\{[a-z]+[}:]")
# Strings that read as prose, but are names, commands or pieces.
_NOT_TEXTS = re.compile(
    r"(upper|lower) \w+|simulate --.*|DejaVu Sans|Regular|Blues|Date|Parquet|LaTeX|More|Less| and yields"
    r"|guandan deals|blackness \w+|(base|function) cards|simulate with .*"
)


def _skipped(node):
    """The parts of a node that hold no text for people."""
    if isinstance(node, ast.Raise) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return ast.walk(node)
    if isinstance(node, ast.JoinedStr):
        return node.values
    if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re."):
        return node.args[:1]
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
    return ast.walk(annotation) if annotation else []


def _in_source(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    skipped = {part for node in nodes for part in _skipped(node)}
    translated = {n.args[0] for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "tr"}
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            is_prose = node not in skipped and _PROSE.search(node.value)
            if node in translated or (is_prose and not _NOT_TEXTS.fullmatch(node.value)):
                yield node.value


def _of_preset(name):
    variant, asked = load(name), []
    files.template(variant, lambda text: asked.append(text) or "")
    yield from (f"preset {name}", presets()[name][0], *asked, *variant.schema().valued)
    yield from variant.schema().notable.values()
    with i18n.use_language("zh"), misses() as missed:
        catalogue.of_columns(variant)
    yield from missed
    simulations = [draw_simulation(), *variant.deal_simulations()]
    for players in ("greedy", "greedy,random"):
        simulations += play_experiment(variant, 1, None, players).simulations
        simulations += play_experiment(variant.for_matches(), None, 1, players).simulations
    for metric in (metric for simulation in simulations for metric in simulation.metrics):
        yield from filter(None, (metric.title, metric.axis))
        keys = [*metric.ratios, *(metric.histogram.keys if metric.histogram else ())]
        if metric.axis != "Player":
            yield from (part for key in keys for part in re.findall("[a-z_]{2,}", key or ""))


def written():
    """Every text that can be found without running a command."""
    sources = [path for name in _WORDED.split() for path in _HOME.glob(f"{name}.py")]
    texts = {text for path in sources for text in _in_source(path)}
    for template in (_HOME / "render" / "templates").iterdir():
        texts.update(re.findall(r'tr\("(.+?)"', template.read_text("utf-8")))
    return texts | {text for name in presets() for text in _of_preset(name)}


@contextmanager
def misses():
    """The texts that are looked up meanwhile, and have no Chinese."""
    missed = set()

    class Recording(dict):
        def get(self, text, default=None):
            lacking = (part for part in text.split("/") if part not in self)
            if text not in self and any(re.search("[A-Za-z]{2}", part) for part in lacking):
                missed.add(text)
            return super().get(text, default)

    recording = Recording(i18n.chinese())
    with patch.object(i18n, "chinese", lambda: recording):
        yield missed
