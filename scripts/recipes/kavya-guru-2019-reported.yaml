# The tables of docs/linearisation.md: the small systems, with about 20 minutes on two cores for the full one.
extends: kavya-guru-2019-small
schedules:
  likelihood: {steps: 6000, validate_every: 1000}
