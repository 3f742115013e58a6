"""How much text is taken at once. The longest sentence in the corpora has 68 words."""

# For one verse, or one sentence of several verses.
MOST_CHARACTERS = 3_000
MOST_WORDS = 250
MOST_ORDERS = 20
# For one line of a file, which may hold a whole chapter.
LONGEST_LINE = 1_000_000
