# The English-Hindi experiment of docs/word-order.md.
extends: en-hi-small
denoising_share: 0.5
beams: 4
schedules:
  pretraining: {steps: 2000, validate_every: 250}
  back_translation: {steps: 2500, validate_every: 250}
