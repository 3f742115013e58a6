extends: unmt-paper
languages: [en, ta]
files:
  mono: {en: indiccorp/en.txt, ta: indiccorp/ta.txt}
  valid: wat2021/dev
  tests: {WAT 2021: wat2021/test}
