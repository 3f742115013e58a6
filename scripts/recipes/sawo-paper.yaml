# DME and SAWO alone.
extends: kavya-guru-2019-paper
system: {model: sawo}
