"""The passes that turn one Python function into LLVM code: numba's own, less those that rules never need."""

from types import CodeType
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import IRProcessing

from sim.compiled.features import Features

# These deal with inner functions, array expressions, and releasing references, of which rules count none.
_IDLE_PASSES = {"InlineClosureLikes", "MakeFunctionToJitFunction", "NopythonRewrites", "IRLegalization"}


def as_argument(features: Features) -> Features:
    """Return the features with None for False. Their type then tells the compiler which are on."""
    return Features._make(is_on or None for is_on in features)


@register_pass(mutates_CFG=False, analysis_only=False)
class _SettleFeatures(FunctionPass):  # type: ignore[misc]
    """Replaces each `features.name` by a constant, so that numba drops the branches that are not taken."""

    _name = "cardlab_settle_features"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        given: Any = dict(zip(function.arg_names, state.args, strict=False)).get("features")
        if getattr(given, "instance_class", None) is not Features:
            return False
        is_on = {name: kind != types.none for name, kind in zip(Features._fields, given, strict=True)}
        for block in function.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                value = assignment.value
                if isinstance(value, ir.Expr) and value.op == "getattr" and value.value.name == "features":
                    assignment.value = ir.Const(is_on[value.attr], value.loc)
        function._definitions = build_definitions(function.blocks)
        return True


class _QuietPassManager(PassManager):  # type: ignore[misc]
    """Runs passes without describing each to numba's event log, which is slow for large records."""

    def _runPass(self, index: int, step: Any, state: Any) -> None:
        step.analysis = self._analysis
        step.run_pass(state)


def pipeline_for(state: Any) -> Any:
    usual = DefaultPassBuilder.define_nopython_pipeline(state)
    has_inner_code = any(isinstance(constant, CodeType) for constant in state.func_id.code.co_consts)
    pipeline = _QuietPassManager(usual.pipeline_name)
    pipeline.passes = [
        each for each in usual.passes if has_inner_code or each[0].__name__ not in _IDLE_PASSES
    ]
    pipeline.add_pass_after(_SettleFeatures, IRProcessing)
    pipeline.finalize()
    return pipeline
