# Teaches the bundled model your own way of ordering: kavya train --pairs FILE
base_model: kavya-guru
stages:
  - name: fine-tune
    trains: orderer
    feeds: [{task: resplit, corpus: pairs}]
    steps: 60
    batch_size: 600
    learning_rate: 0.0002
    embedding_learning_rate: 0
