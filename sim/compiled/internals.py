"""All that cardlab takes from numba's internals, and the reason why its version is pinned.

Left alone, numba optimises and assembles every function together with all that it calls, so a rule
ten calls deep is compiled ten times over. Here a rule only becomes LLVM code. The kernel links each
rule in once, as a private function, and is optimised whole.
"""

from operator import floordiv, getitem, setitem
from types import CodeType, SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage, set_option
from numba import config, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult, DefaultPassBuilder
from numba.core.compiler_machinery import PassManager
from numba.core.serialize import dumps
from numba.extending import intrinsic

from sim.compiled.cache import CacheFolder

_INLINE_THRESHOLD, _USUAL_THRESHOLD = 700, 250
set_option("cardlab", "-unroll-runtime=false")  # A game's loops are too short to gain by it.
# These deal with inner functions, array expressions, and releasing references, of which rules count none.
_IDLE_PASSES = {"InlineClosureLikes", "MakeFunctionToJitFunction", "NopythonRewrites", "IRLegalization"}


class _RuleLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A rule's own LLVM code, which is never run by itself."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _HotRuleLibrary(_RuleLibrary):
    """numba's own `forceinline` would spread to all that the rule calls."""

    attributes: tuple[str, ...] = ("alwaysinline",)

    def finalize(self) -> None:
        for function in self.get_defined_functions():
            for attribute in self.attributes:
                function.add_function_attribute(attribute)
        super().finalize()


class _RareRuleLibrary(_HotRuleLibrary):
    attributes = ("noinline", "cold")


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]
    has_long_loops = False  # Vector code only slows a game's short loops.

    def finalize(self) -> None:
        self._entry_points = {function.name for function in self.get_defined_functions()}
        # numba's libraries hold what they call. A rule's does not, so add those, callers first.
        ordered: dict[Any, None] = {}

        def add(library: Any) -> None:
            if library not in ordered:
                for called in library._linking_libraries if isinstance(library, _RuleLibrary) else ():
                    add(called)
                ordered[library] = None

        for library in self._linking_libraries:
            add(library)
        self._linking_libraries = list(reversed(ordered))
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.name not in self._entry_points:
                function.linkage = Linkage.internal
        # The second time tidies up what inlining brought together. Each of these choices gains about 5%.
        for threshold in (_INLINE_THRESHOLD, _USUAL_THRESHOLD):
            set_option("cardlab", f"-inline-threshold={threshold}")
            passes, builder = self._codegen._module_pass_manager(loop_vectorize=self.has_long_loops)
            passes.run(self._final_module, builder)


class _LoopLibrary(_KernelLibrary):
    has_long_loops = True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(each) for each in index])
    return types.uintp if types.unliteral(index) == types.intp else index


def _floor_divide(builder: Any, operands: Any) -> Any:
    """By flipping the bits of a negative dividend, before and after."""
    dividend, divisor = operands
    sign = builder.ashr(dividend, dividend.type(63))
    safe = builder.select(builder.icmp_signed(">", divisor, divisor.type(0)), divisor, divisor.type(1))
    return builder.xor(builder.udiv(builder.xor(dividend, sign), safe), sign)


def _with_fewer_signs(get_function: Any) -> Any:
    """No rule counts from the end of an array, or divides by anything but a positive number."""

    def lowering(function: Any, signature: Any, *rest: Any, **more: Any) -> Any:
        key = getattr(function, "typing_key", function)
        if key is floordiv and signature.args == (types.int64, types.int64):
            return _floor_divide
        if key in (getitem, setitem) and isinstance(signature.args[0], types.Array):
            array, index, *value = signature.args
            function, signature = key, signature.replace(args=(array, _unsigned(index), *value))
        return get_function(function, signature, *rest, **more)

    return lowering


class _QuietPassManager(PassManager):  # type: ignore[misc]
    """Runs passes without describing each to numba's event log, which is slow for large records."""

    def _runPass(self, index: int, step: Any, state: Any) -> None:
        step.analysis = self._analysis
        step.run_pass(state)


class _Compiler(Compiler):  # type: ignore[misc]
    library_type: Any

    def define_pipelines(self) -> list[Any]:
        usual = DefaultPassBuilder.define_nopython_pipeline(self.state)
        has_inner_code = any(isinstance(each, CodeType) for each in self.state.func_id.code.co_consts)
        pipeline = _QuietPassManager(usual.pipeline_name)
        pipeline.passes = [
            each for each in usual.passes if has_inner_code or each[0].__name__ not in _IDLE_PASSES
        ]
        pipeline.finalize()
        return [pipeline]

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = self.library_type(self.state.targetctx.codegen(), "cardlab")
        self.state.library.enable_object_caching()
        self.state.targetctx = context = self.state.targetctx.subtarget()
        context.get_function = _with_fewer_signs(context.get_function)


class KernelCompiler(_Compiler):
    library_type = _KernelLibrary


class LoopCompiler(_Compiler):
    library_type = _LoopLibrary


class RuleCompiler(_Compiler):
    library_type = _RuleLibrary

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # In place of machine code, numba needs only some built-in function to know the rule by.
        self.state.targetctx.get_executable = lambda *_: [].copy


class HotRuleCompiler(RuleCompiler):
    library_type = _HotRuleLibrary


class RareRuleCompiler(RuleCompiler):
    library_type = _RareRuleLibrary


def keep_in(dispatcher: Any, folder: CacheFolder) -> None:
    """Have numba keep a kernel in our folder. Its own cache goes by the source file's place and date."""

    def load(signature: Any, context: Any) -> Any:
        stored = folder.load(signature)
        return stored and CompileResult._rebuild(context, *stored)

    def save(signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # These are addresses in this process.
            folder.save(signature, dumps(compiled._reduce()))

    dispatcher._cache = SimpleNamespace(load_overload=load, save_overload=save)


def address_of(dispatcher: Any) -> int:
    """Return where a compiled kernel's machine code is, in this process."""
    (compiled,) = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@intrinsic  # type: ignore[untyped-decorator]
def call_at(_context: Any, address: Any, arguments: Any) -> Any:
    """In compiled code, call the kernel at an address. It must have been compiled for these types."""

    def emit(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        calls, kinds = context.call_conv, tuple(arguments)
        kernel = builder.inttoptr(given[0], calls.get_function_type(types.int64, kinds).as_pointer())
        values = [builder.extract_value(given[1], place) for place in range(len(kinds))]
        status, result = calls.call_function(builder, kernel, types.int64, kinds, values)
        if config.BOUNDSCHECK:  # Nothing else can raise.
            with builder.if_then(status.is_error):
                calls.return_status_propagate(builder, status)
        return result

    return types.int64(address, arguments), emit
