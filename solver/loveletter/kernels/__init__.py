"""What the engines need of Numba and LLVM. No other package uses their private parts.

`decorators` compile for speed, `unsigned` without negative indices too, and `compact` for size;
`cache` keeps the result on disk, and `linking` lets one cached kernel call another. `simd` gives
the exact engine its vectors of eight cards and `atomic` its counters, `rows` gives the network its
rows, and `structs` gives kernels their named fields.
"""
