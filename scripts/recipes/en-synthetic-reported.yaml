# The synthetic experiment of docs/word-order.md.
extends: en-synthetic-small
denoising_share: 0.5
beams: 4
schedules:
  pretraining: {steps: 2000, validate_every: 250}
  back_translation: {steps: 4500, validate_every: 250}
