extends: unmt-paper
languages: [en, hi]
files:
  mono: {en: indiccorp/en.txt, hi: indiccorp/hi.txt}
  valid: wat2021/dev
  tests: {WAT 2021: wat2021/test}
