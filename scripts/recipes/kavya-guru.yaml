# The bundled model: kavya train kavya-guru [--data CORPORA] [--prose PROSE] [--held-out FILE]...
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

  - name: grammar
    trains: orderer
    feeds: [{task: syntax, corpus: dcs}]
    steps: 4000
    batch_size: 2400
    learning_rate: 0.002
    embedding_learning_rate: 0.006
    dropout: 0.0

  - name: order
    trains: orderer
    after: [split, grammar]
    feeds:
      - {task: order, corpus: ramayana, share: 1.2}
      - {task: resplit, corpus: ramayana, share: 0.4}
      - {task: resplit, corpus: sahitya, style: model-made, share: 3}
      - {task: denoise, corpus: prose, style: prose, share: 1}
      - {task: syntax, corpus: dcs, share: 0.7}
    steps: 2400
    batch_size: 1500
    learning_rate: 0.003
    embedding_learning_rate: 0.002
    weight_decay: 0.1
    dropout: 0.2
    word_dropout: 0.2
    validate_every: 1200

  # Two short runs that differ from `order` in their data, so that the three err in different places.
  - &teacher
    name: teacher-1
    trains: orderer
    after: [split, grammar]
    feeds:
      - {task: order, corpus: ramayana, share: 1}
      - {task: order, corpus: sahitya, style: model-made, share: 2}
    steps: 700
    batch_size: 1500
    learning_rate: 0.003
    embedding_learning_rate: 0.002
    seed: 2
    validate_every: 700
  - <<: *teacher
    name: teacher-2
    feeds:
      - {task: order, corpus: ramayana, share: 1}
      - {task: resplit, corpus: sahitya, style: model-made, share: 2}
    seed: 3

  - name: distil
    trains: orderer
    after: [split, order]
    feeds:
      - {task: order, corpus: ramayana, share: 1}
      - {task: distil, corpus: sahitya, teachers: [order, teacher-1, teacher-2], share: 4}
      - {task: syntax, corpus: dcs, share: 0.8}
    steps: 1000
    batch_size: 1500
    learning_rate: 0.001
    embedding_learning_rate: 0.001
    seed: 4
