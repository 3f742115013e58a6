# A translator at the size of Banerjee et al. (2023), whose sizes are the MASS code's. It needs a GPU.
family: translation
vocabulary_size: 100000
vectors: {size: 1024, epochs: 5, window: 5, sample: 0.0001}
mapping: {words: 20000}
sizes:
  d_model: 1024
  encoder_layers: 6
  decoder_layers: 6
  encoder_ffn_dim: 4096
  decoder_ffn_dim: 4096
  encoder_attention_heads: 8
  decoder_attention_heads: 8
  dropout: 0.1
  attention_dropout: 0.1
schedules:
  # 50 epochs at most, each of 200,000 sentences a language, with a validation after each.
  pretraining: &schedule
    steps: 200000
    batch_size: 3000
    learning_rate: 0.0003
    embedding_learning_rate: 0.0003
    weight_decay: 0.01
    validate_every: 4000
    save_every: 2000
    patience: 10
  back_translation: {<<: *schedule, learning_rate: 0.0001, embedding_learning_rate: 0.0001, seed: 2}
