# ConvS2S alone, on random permutations.
extends: kavya-guru-2019-small
system: {model: convs2s, dme: false, source: random}
