# For a language with about a million words of text, which is too little to map without a dictionary.
extends: unmt-small
# So that English does not fill the vocabulary.
sentences: 100000
vocabulary_size: 16000
vectors: {epochs: 10}
mapping: {seed: dictionary, words: 2000}
