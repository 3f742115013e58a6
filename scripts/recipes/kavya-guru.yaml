stages:
  - name: split
    trains: splitter
    feeds: [{task: split, corpus: dcs}]
    steps: 9000
    batch_size: 4000
    learning_rate: 0.003
    embedding_learning_rate: 0.006
    dropout: 0.05
    validate_every: 1500
  - name: split-again
    trains: splitter
    after: [split]
    feeds: [{task: split, corpus: dcs}]
    steps: 7000
    batch_size: 6500
    learning_rate: 0.002
    embedding_learning_rate: 0.004
    dropout: 0.1
    validate_every: 1750
  - name: grammar
    trains: orderer
    feeds: [{task: syntax, corpus: dcs}]
    steps: 4000
    batch_size: 2400
    learning_rate: 0.002
    embedding_learning_rate: 0.006
    dropout: 0.0
