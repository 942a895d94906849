"""Game records: SGF in and out, and two servers' own formats in."""
