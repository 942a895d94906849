"""Games between GTP engines. `runner` plays an `event`, one `game` at a time on each job."""
