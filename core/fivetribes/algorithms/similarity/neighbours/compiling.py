"""Kernels that allocate nothing do without Numba's reference counting, which is slow on tuples."""

from fivetribes.contract.kernels import kernel

lean = kernel(_nrt=False, no_cfunc_wrapper=True)
helper = kernel(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True, forceinline=True)
