extends: unmt-small
languages: [en, gu]
files:
  mono: {en: mono/en.txt.xz, gu: mono/gu.txt.xz}
  valid: eval/mkb/en-gu.valid.tsv.xz
  tests: {Mann Ki Baat: eval/mkb/en-gu.test.tsv.xz, FLORES: eval/en-gu.test.tsv.xz}
  dictionary: dict/en-gu.tsv.xz
