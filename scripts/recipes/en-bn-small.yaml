extends: unmt-small
languages: [en, bn]
files:
  mono: {en: mono/en.txt.xz, bn: mono/bn.txt.xz}
  valid: eval/mkb/en-bn.valid.tsv.xz
  tests: {Mann Ki Baat: eval/mkb/en-bn.test.tsv.xz, FLORES: eval/en-bn.test.tsv.xz}
  dictionary: dict/en-bn.tsv.xz
