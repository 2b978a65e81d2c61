"""Saves random Qwen2 models in the ways that users have them. Usage: qwen_models.py FOLDER"""

import sys

import torch
from transformers import Qwen2Config, Qwen2ForCausalLM

SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 8, "num_key_value_heads": 4}


def save(name, vocabulary, is_tied, dtype, **saving):
    config = Qwen2Config(
        vocab_size=vocabulary, num_hidden_layers=4, tie_word_embeddings=is_tied, rope_theta=1e6, **SIZES
    )
    model = Qwen2ForCausalLM(config)
    # As initialised, every bias is 0 and every norm 1, so one in another's place would not show.
    for weight in model.parameters():
        weight.data += 0.2 * torch.randn_like(weight)
    model.to(torch.bfloat16).to(dtype).save_pretrained(f"{sys.argv[1]}/{name}", **saving)


torch.manual_seed(0)
save("tied", 128, True, torch.bfloat16)
save("sharded", 128, False, torch.bfloat16, max_shard_size="20KB")
save("pickled", 100, False, torch.float32, safe_serialization=False)
