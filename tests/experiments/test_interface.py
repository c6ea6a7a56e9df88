"""The public interface: where it can be imported from, and the examples in its docstrings."""

import doctest
import inspect
import subprocess
import sys

import pytest

import cardlab
import experiments
import variants
from experiments import api, result
from sim import errors
from variants import Game, Variant, View, base, registry
from variants.interactive import actions, game, view

WITH_EXAMPLES = [cardlab, api, result, errors, base, registry, actions, game, view]
PUBLIC_METHODS = [
    Variant.with_options,
    Variant.legal_plays,
    Variant.new_game,
    *(method for name, method in inspect.getmembers(Game, inspect.isfunction) if not name.startswith("_")),
]


def test_cardlab_has_all_that_the_packages_export():
    assert sorted(cardlab.__all__) == sorted([*experiments.__all__, *variants.__all__])
    for package in (experiments, variants):
        assert all(getattr(package, name) is getattr(cardlab, name) for name in package.__all__)


@pytest.mark.slow
@pytest.mark.parametrize("module", WITH_EXAMPLES, ids=lambda module: module.__name__)
def test_the_examples_run(module, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testmod(module, verbose=False)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("name", sorted(set(experiments.__all__) - {"Result"}))
def test_a_function_documents_every_argument(name):
    function = getattr(experiments, name)
    headings = [*inspect.signature(function).parameters, "Returns", "Raises", "Example"]
    assert [heading for heading in headings if f"{heading}:" not in function.__doc__] == []


@pytest.mark.parametrize("function", [variants.load, *PUBLIC_METHODS], ids=lambda function: function.__name__)
def test_a_method_documents_every_argument(function):
    signature = inspect.signature(function)
    headings = [name for name in signature.parameters if name != "self"]
    if headings:
        headings.append("Raises")
    if signature.return_annotation is not None:
        headings.append("Returns")
    assert [heading for heading in [*headings, "Example"] if f"{heading}:" not in function.__doc__] == []


@pytest.mark.parametrize("name", sorted(set(variants.__all__) - {"PASS"}))
def test_a_public_name_has_an_example_that_is_run(name):
    documented = getattr(variants, name)
    assert ">>>" in documented.__doc__
    assert inspect.getmodule(documented) in WITH_EXAMPLES


@pytest.mark.parametrize("public_class", [Game, View])
def test_every_property_is_documented(public_class):
    properties = inspect.getmembers(public_class, lambda member: isinstance(member, property))
    assert [name for name, member in properties if not member.__doc__] == []


def test_the_command_line_loads_without_numba():
    code = "import sys, cardlab.cli; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
