# Kāvya guru at a size for two cores. `kavya train` builds it, and `kavya reproduce` builds the paper's tables.
family: linearisation
vectors: {size: 64, epochs: 3}
prose_share: 0.7
sizes:
  sawo: {embedding_size: 128, hidden_size: 192, dropout: 0.15}
  convs2s: {embedding_size: 128, hidden_size: 160, encoder_layers: 3, decoder_layers: 2, softmax: bag}
  bso: {embedding_size: 128, hidden_size: 192, encoder_layers: 1, decoder_layers: 1, softmax: bag}
  lin-lstm: {embedding_size: 96, hidden_size: 256, decoder_layers: 1, dropout: 0.2}
schedules:
  sawo: {steps: 2500, batch_size: 1000, learning_rate: 0.003, embedding_learning_rate: 0.003}
  likelihood: {steps: 3000, batch_size: 1500, learning_rate: 0.003, embedding_learning_rate: 0.006, patience: 6}
  sequence: {steps: 100, batch_size: 300, learning_rate: 0.0003, embedding_learning_rate: 0.0003}
