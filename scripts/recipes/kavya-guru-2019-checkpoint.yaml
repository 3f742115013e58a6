# The model in checkpoints/kavya-guru-2019: the small system, with model-made anvayas added to its training text.
extends: kavya-guru-2019-small
system: {sahitya: true}
prose_sentences: 15000
prose_share: 0.2
sizes:
  sawo: {hidden_size: 256, dropout: 0.1}
schedules:
  sawo: {steps: 4500}
  likelihood: {patience: null}
