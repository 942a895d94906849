"""A player: settings, the clock, passing, resigning and analysis. `engine.Engine` is its face."""
