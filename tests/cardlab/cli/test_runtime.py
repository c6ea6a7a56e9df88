"""What cardlab needs of the computer."""

import ctypes
import sys

import polars as pl
import pytest

from cardlab.cli import app


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize("error", [ImportError("DLL load failed"), OSError("Could not find llvmlite.dll")])
def test_windows_without_the_visual_cpp_runtime(cardlab, monkeypatch, error):
    monkeypatch.setattr(app, "program", failing(error))
    monkeypatch.setattr(ctypes, "CDLL", failing(FileNotFoundError()))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        code, _, err = cardlab("variants")
    assert (code, err.count("\n"), "Visual C++ Redistributable" in err) == (1, 1, True)


def test_with_the_runtime_an_error_is_left_as_it_is(cardlab, monkeypatch):
    monkeypatch.setattr(app, "program", failing(OSError("No luck")))
    monkeypatch.setattr(ctypes, "CDLL", lambda name: None)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert cardlab("variants").err == "cardlab: No luck\n"


def test_polars_runs_the_build_that_needs_no_avx2():
    assert pl.DataFrame({"n": [1, 2]})["n"].sum() == 3
    assert "avx" not in sys.modules["_polars_runtime_compat"].BUILD_FEATURE_FLAGS
    assert "_polars_runtime_32" not in sys.modules
