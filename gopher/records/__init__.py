"""Game records: SGF in and out."""
