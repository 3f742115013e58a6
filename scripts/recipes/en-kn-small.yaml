extends: unmt-small
languages: [en, kn]
files:
  mono: {en: mono/en.txt.xz, kn: mono/kn.txt.xz}
  valid: eval/mkb/en-kn.valid.tsv.xz
  tests: {Mann Ki Baat: eval/mkb/en-kn.test.tsv.xz, FLORES: eval/en-kn.test.tsv.xz}
  dictionary: dict/en-kn.tsv.xz
