extends: unmt-small
languages: [en, ta]
files:
  mono: {en: mono/en.txt.xz, ta: mono/ta.txt.xz}
  valid: eval/mkb/en-ta.valid.tsv.xz
  tests: {Mann Ki Baat: eval/mkb/en-ta.test.tsv.xz, FLORES: eval/en-ta.test.tsv.xz}
  dictionary: dict/en-ta.tsv.xz
