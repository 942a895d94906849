"""Experiments: the engine's speed, the grid world and the textbook planners."""
