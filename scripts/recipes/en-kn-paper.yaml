extends: unmt-paper
languages: [en, kn]
files:
  mono: {en: indiccorp/en.txt, kn: indiccorp/kn.txt}
  valid: wat2021/dev
  tests: {WAT 2021: wat2021/test}
