# A translator at a size for two cores: kavya train unmt-small --mono en=FILE --mono hi=FILE
family: translation
lowercase: true
vocabulary_size: 32000
longest_sentence: 50
vectors: {size: 128, epochs: 5, window: 5, sample: 0.0001}
mapping: {patience: 10}
sizes:
  d_model: 192
  encoder_layers: 2
  decoder_layers: 2
  encoder_ffn_dim: 512
  decoder_ffn_dim: 512
  encoder_attention_heads: 4
  decoder_attention_heads: 4
  dropout: 0.0
schedules:
  pretraining: {steps: 3000, batch_size: 2000, learning_rate: 0.003, embedding_learning_rate: 0.003, weight_decay: 0.01}
  back_translation:
    {steps: 5000, batch_size: 2000, learning_rate: 0.002, embedding_learning_rate: 0.001, weight_decay: 0.01, seed: 2}
denoising_share: 0.3
