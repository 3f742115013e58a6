# The LinLSTM baseline.
extends: kavya-guru-2019-paper
system: {model: lin-lstm, prose: false, dme: false, source: random, hypotheses: 1}
