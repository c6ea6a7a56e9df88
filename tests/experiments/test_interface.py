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


def test_cardlab_has_all_that_the_packages_export():
    assert sorted(cardlab.__all__) == sorted([*experiments.__all__, *variants.__all__])
    for package in (experiments, variants):
        assert all(getattr(package, name) is getattr(cardlab, name) for name in package.__all__)


@pytest.mark.parametrize("module", [cardlab, api, result], ids=lambda module: module.__name__)
def test_the_examples_run(module, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testmod(module, verbose=False)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("name", sorted(set(experiments.__all__) - {"Result"}))
def test_a_function_documents_every_argument(name):
    function = getattr(experiments, name)
    headings = [*inspect.signature(function).parameters, "Returns", "Raises", "Example"]
    assert [heading for heading in headings if f"{heading}:" not in function.__doc__] == []


def test_the_command_line_loads_without_numba():
    code = "import sys, experiments.cli; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
