"""Opening books: their files, looking up a position, and building one from games."""
