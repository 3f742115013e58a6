# Kāvya guru at full size, for a GPU. The paper states its vocabulary and beams but not its layers, so these sizes
# are our choice, after the systems that it cites.
family: linearisation
vectors: {size: 300, epochs: 10, window: 5}
# As if the 95,000 sentences were simply added to the 13,000 pairs.
prose_share: 7.3
sizes:
  sawo: {embedding_size: 256, hidden_size: 512, dropout: 0.3}
  convs2s: {embedding_size: 256, hidden_size: 256, encoder_layers: 4, decoder_layers: 3, dropout: 0.3, beams: 5}
  bso: {embedding_size: 256, hidden_size: 256, encoder_layers: 2, decoder_layers: 2, dropout: 0.2}
  lin-lstm: {embedding_size: 650, hidden_size: 650, decoder_layers: 2, dropout: 0.5}
schedules:
  sawo: &long
    {steps: 100000, batch_size: 4000, learning_rate: 0.001, embedding_learning_rate: 0.001, validate_every: 2000, patience: 10}
  likelihood: *long
  sequence: {steps: 10000, batch_size: 1000, learning_rate: 0.0001, embedding_learning_rate: 0.0001, patience: 5}
