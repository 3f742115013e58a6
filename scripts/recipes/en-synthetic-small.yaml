# The synthetic pair: half of an English text, against the other half in SOV order and in a cipher.
extends: unmt-small
languages: [en, synthetic]
files:
  mono: {en: mono/en.txt.xz}
vocabulary_size: 16000
