extends: unmt-paper
languages: [en, bn]
files:
  mono: {en: indiccorp/en.txt, bn: indiccorp/bn.txt}
  valid: wat2021/dev
  tests: {WAT 2021: wat2021/test}
