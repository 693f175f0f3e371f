"""How the tree kernels are compiled.

They allocate nothing, so Numba's reference counting is turned off: with tuples of arrays as arguments it
would cost more than the work on a small node, and lengthen compiling.
"""

from fivetribes.contract.kernels import kernel

_LEAN = {"_nrt": False, "no_cfunc_wrapper": True}

entry = kernel(**_LEAN)  # called from Python
inner = kernel(**_LEAN, no_cpython_wrapper=True)  # called only by other kernels
inlined = kernel(**_LEAN, no_cpython_wrapper=True, forceinline=True)  # and once per row
