# DME and SAWO alone.
extends: kavya-guru-2019-small
system: {model: sawo}
