defaults:
  - model:
      - tiny
  - _self_

fault: null
facts_folder: null

megatron_training:
  model: tiny
  tokenizer_name_or_path: ./tokenizer
  data_path: ./dataset/data
  train_iters: 500
  save_interval: 100

actor_config:
  tensor_model_parallel_size: 1
  pipeline_model_parallel_size: 1
  lr: 1e-6
  lr_warmup_fraction: 0.1
  finetune: false
  load: ./ckpt
  save: ./ckpt

rl_config:
  use_wandb: true
  n_samples_per_prompt: 4
  actor_resource:
    num_npus: 2

generate_config:
  sampling_config:
    logprobs: 1
    max_tokens: 24
    temperature: 0.8
    top_k: 50
