"""Hot loops that numba compiles for a large input and Python runs as they are for a small one.

Importing numba takes half a second and compiling takes many, so a small job pays for neither. A
kernel must therefore mean the same both ways: keep hashes in `np.uint64`, constants included (numba
makes `uint64 + 1` signed), and do no arithmetic in types narrower than 64 bits. A kernel may call
the kernels of its own module only, because numba's cache does not notice a change in another file.

The first large run waits while the kernels compile. So let the caller make the arrays, since each of numpy's
functions is compiled too, and pass the same types every time: a read-only array is another type.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from types import FunctionType
from typing import Generic, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

COMPILE_ABOVE = 60_000
"""Loop steps that Python runs in about the time it takes to load numba."""


class Kernel(Generic[P, R]):
    """Decorates a hot loop. Call it as `loop.sized(steps)(...)`, or plainly from another kernel."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = cast(FunctionType, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return cast(R, self._function(*args, **kwargs))

    def sized(self, steps: int) -> Callable[P, R]:
        """The form of the loop that is quicker for about this many steps."""
        # Once compiled, it also serves the small parts of a large job.
        if steps * (100 if "_compiled" in vars(self) else 1) > COMPILE_ABOVE:
            return self._compiled
        return cast(Callable[P, R], np.errstate(over="ignore")(self._function))

    @cached_property
    def _compiled(self) -> Callable[P, R]:
        import numba

        compiled = numba.njit(nogil=True)(self._twin())
        with suppress(RuntimeError):  # no folder can be written to, so every run compiles
            compiled.enable_caching()
        return cast(Callable[P, R], compiled)

    @cached_property
    def _inner(self) -> object:
        """For other kernels to call. Python cannot, so there is less to compile."""
        from numba.extending import register_jitable

        return register_jitable(self._twin())

    def _twin(self) -> FunctionType:
        function = self._function
        scope = dict(function.__globals__)
        for name in function.__code__.co_names:
            if isinstance(scope.get(name), Kernel):
                scope[name] = scope[name]._inner
        return FunctionType(function.__code__, scope, function.__name__, function.__defaults__)
