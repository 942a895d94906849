"""How kernels are compiled and cached. Nothing here knows Go."""
