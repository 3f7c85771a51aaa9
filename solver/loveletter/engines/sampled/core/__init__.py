"""The sampled engine's compiled code, which knows nothing of files.

The `simulator` plays a round, and a `lineup` chooses its moves: `casual`, `counting` or a
`network`, whose `reader` follows what each move says of the cards. `inference` deals the hidden
cards, `futures` plays each move out in those deals, and `learning` trains the network.

Cards are numbered as their edition lists them, and seats from 0. Kernels never allocate: their
callers hand them structs to work in.
"""
