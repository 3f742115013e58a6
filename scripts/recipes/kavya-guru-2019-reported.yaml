# The tables of docs/linearisation.md: the small systems, trained for longer. The full one takes a core 20 minutes.
extends: kavya-guru-2019-small
schedules:
  likelihood: {steps: 6000, validate_every: 1000}
