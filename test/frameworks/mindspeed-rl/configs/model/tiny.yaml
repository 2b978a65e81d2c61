tiny:
  num_layers: 2
  hidden_size: 16
  padded_vocab_size: 64
  untie_embeddings_and_output_weights: true
