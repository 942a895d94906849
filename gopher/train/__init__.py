"""Fitting what `gopher/data` holds."""
