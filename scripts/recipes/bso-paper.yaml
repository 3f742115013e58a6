# The BSO baseline, with prose, DME, SAWO and the vote.
extends: kavya-guru-2019-paper
system: {model: bso}
