"""numba's compiler with two changes: indices never wrap, and machine code is made only once."""

from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NoPythonSupportedFeatureValidation
from numba.extending import lower_cast


@lower_cast(types.NestedArray, types.Array)  # type: ignore[untyped-decorator]
def _pass_as_array(context: Any, builder: Any, source: Any, target: Any, array: Any) -> Any:
    """A record's array may be passed as a plain one. numba types this but cannot compile it."""
    return array


@register_pass(mutates_CFG=False, analysis_only=False)
class UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Treat every array index as unsigned, which drops the test for `array[-1]` from each access.

    Kernels can then use plain ints throughout, and must not index from the end.
    """

    _name = "unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            if isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem":
                array, index, *value = signature.args
                if isinstance(array, types.Array) and isinstance(index, types.Integer):
                    del state.calltypes[node]
                    state.calltypes[node] = signature.replace(args=(array, types.uintp, *value))
        return True


class EntryCompiler(CompilerBase):  # type: ignore[misc]
    """Compiles a function that Python calls."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(UnsignedIndices, NoPythonSupportedFeatureValidation)
        pipeline.finalize()
        return [pipeline]


class LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is only ever linked into its callers.

    numba would optimise and assemble each function together with all that it calls, so a
    kernel six calls deep would be built six times over.
    """

    # With no machine code there is no address at which to note the function's environment.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class KernelCompiler(EntryCompiler):
    """Compiles a function that only other compiled functions call."""

    def define_pipelines(self) -> list[Any]:
        codegen = self.state.targetctx.codegen()
        self.state.library = LinkOnlyLibrary(codegen, self.state.func_id.func_qualname)
        return super().define_pipelines()
