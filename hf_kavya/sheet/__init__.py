"""Analyses as HTML: the study sheet, and the cards that the reader shows."""
