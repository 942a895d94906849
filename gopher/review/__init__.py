"""A whole game analysed: what each move lost, written back as SGF and as a page."""
