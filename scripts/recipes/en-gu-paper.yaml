extends: unmt-paper
languages: [en, gu]
files:
  mono: {en: indiccorp/en.txt, gu: indiccorp/gu.txt}
  valid: wat2021/dev
  tests: {WAT 2021: wat2021/test}
