"""Loads checkpoints into Megatron's own GPT model, and prints how far its logits are from those of transformers.

Usage: compare_with_megatron.py MODEL STAGES CHECKPOINT [MODEL STAGES CHECKPOINT]..., under torchrun with one process
for each tensor rank. STAGES is the number of pipeline stages. They run here one after another.
"""

import contextlib
import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

# Megatron puts its buffers on the current GPU.
torch.cuda.current_device = lambda: "cpu"

from megatron.core import parallel_state, tensor_parallel  # noqa: E402
from megatron.core.models.gpt import GPTModel  # noqa: E402
from megatron.core.models.gpt.gpt_layer_specs import get_gpt_layer_local_spec  # noqa: E402
from megatron.core.transformer import TransformerConfig  # noqa: E402

tensor_parallel.get_cuda_rng_tracker().fork = contextlib.nullcontext
GPTModel.setup_embeddings_and_output_layer = lambda self: None  # It would exchange weights between the stages.


def chunk_of(hf, state, is_first, is_last):
    config = TransformerConfig(
        num_layers=len({name.split(".")[2] for name in state if name.startswith("decoder.layers.")}),
        hidden_size=hf.hidden_size,
        ffn_hidden_size=hf.intermediate_size,
        num_attention_heads=hf.num_attention_heads,
        num_query_groups=hf.num_key_value_heads,
        tensor_model_parallel_size=torch.distributed.get_world_size(),
        normalization="RMSNorm",
        layernorm_epsilon=hf.rms_norm_eps,
        gated_linear_unit=True,
        activation_func=torch.nn.functional.silu,
        add_bias_linear=False,
        add_qkv_bias=True,
        use_cpu_initialization=True,
        perform_initialization=False,
    )
    chunk = GPTModel(
        config,
        get_gpt_layer_local_spec(normalization="RMSNorm"),
        vocab_size=-(-hf.vocab_size // 64) * 64,
        max_sequence_length=32,
        pre_process=is_first,
        post_process=is_last,
        parallel_output=False,
        share_embeddings_and_output_weights=hf.tie_word_embeddings,
        position_embedding_type="rope",
        rotary_base=hf.rope_theta,
    )
    chunk.load_state_dict(state, strict=True)
    return chunk.eval()


@torch.no_grad()
def distance(model, stages, checkpoint):
    rank = f"iter_0000001/mp_rank_{torch.distributed.get_rank():02d}"
    folders = [f"{rank}_{stage:03d}" for stage in range(stages)] if stages > 1 else [rank]
    saved = [torch.load(Path(checkpoint, folder, "model_optim_rng.pt")) for folder in folders]
    assert all(file["checkpoint_version"] >= 2 for file in saved)
    states = [file[name] for name in sorted(saved[0]) if name.startswith("model") for file in saved]

    reference = AutoModelForCausalLM.from_pretrained(model, torch_dtype=torch.float32)
    tokens = torch.arange(0, reference.config.vocab_size, 7)[None]
    hidden_later = torch.ones(tokens.shape[1], tokens.shape[1]).triu(1).bool()[None, None]
    result = None
    for index, state in enumerate(states):
        chunk = chunk_of(reference.config, state, index == 0, index == len(states) - 1)
        chunk.set_input_tensor(result)
        result = chunk(tokens, None, hidden_later)
    expected = reference(tokens).logits
    return float((result[..., : expected.shape[-1]] - expected).abs().max() / expected.std())


torch.distributed.init_process_group("gloo")
parallel_state.initialize_model_parallel(torch.distributed.get_world_size())
cases = zip(sys.argv[1::3], map(int, sys.argv[2::3]), sys.argv[3::3])
distances = [distance(*case) for case in cases]
if torch.distributed.get_rank() == 0:
    print("distances", json.dumps(distances))
