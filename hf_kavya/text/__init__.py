"""Sanskrit text: scripts, verses, sandhi and alignment. Nothing here needs torch."""
