extends: unmt-small
languages: [en, hi]
files:
  mono: {en: mono/en.txt.xz, hi: mono/hi.txt.xz}
  valid: eval/mkb/en-hi.valid.tsv.xz
  tests: {Mann Ki Baat: eval/mkb/en-hi.test.tsv.xz, FLORES: eval/en-hi.test.tsv.xz}
  dictionary: dict/en-hi.tsv.xz
