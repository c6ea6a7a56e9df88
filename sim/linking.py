"""Compiles a kernel and all the rules that it calls as one unit.

Left alone, numba optimises and assembles every function together with all that it calls, so a rule
ten calls deep is compiled ten times over. Here a rule only becomes LLVM code. The kernel links each
rule in once, as a private function, and is optimised whole.

This is the only file that uses numba's internals, and the reason why its version is pinned.
"""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _RuleLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A rule's own LLVM code, which is never run by itself."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _HotRuleLibrary(_RuleLibrary):
    """numba's own `forceinline` would spread to all that the rule calls."""

    def finalize(self) -> None:
        for function in self.get_defined_functions():
            function.add_function_attribute("alwaysinline")
        super().finalize()


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]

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
        for _ in range(2):  # The second time tidies up what inlining brought together: about 5% faster.
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)


class _Compiler(Compiler):  # type: ignore[misc]
    library_type: Any

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = self.library_type(self.state.targetctx.codegen(), "cardlab")
        self.state.library.enable_object_caching()


class KernelCompiler(_Compiler):
    library_type = _KernelLibrary


class RuleCompiler(_Compiler):
    library_type = _RuleLibrary

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # In place of machine code, numba needs only some built-in function to know the rule by.
        self.state.targetctx.get_executable = lambda *_: [].copy


class HotRuleCompiler(RuleCompiler):
    library_type = _HotRuleLibrary
