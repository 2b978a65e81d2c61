import { join } from 'node:path';
import { readProjectText, unreadable, valueAt } from '../../python/project-files/documents.ts';
import { Failure } from '../../system/failure.ts';
import { isFile } from '../../system/files.ts';

export const MANUAL_ROUTE =
  "convert it for the config's parallel sizes with MindSpeed-LLM's convert_ckpt.py (MindSpeed-RL's cli/convert_ckpt.py in 2.0.0), and name the result in actor_config.load. docs/mindspeed-rl.md has the command.";

/** vLLM pads the vocabulary to a multiple of this, and MindSpeed-RL copies the actor's rows into vLLM's one for one. */
const VOCABULARY_MULTIPLE = 64;
/** What transformers assumes where config.json is silent. */
const DEFAULTS = { rope_theta: 10000, rms_norm_eps: 1e-6, max_position_embeddings: 32768 };

export interface QwenSizes {
  readonly layers: number;
  readonly hidden: number;
  /** The width inside the feed-forward block. */
  readonly inner: number;
  readonly heads: number;
  /** The key and value heads. */
  readonly groups: number;
  readonly headSize: number;
  readonly vocabulary: number;
  readonly paddedVocabulary: number;
  readonly isTied: boolean;
}

/** A Hugging Face model of the Qwen2 architecture, which Qwen2.5 has too. */
export interface Qwen {
  readonly folder: string;
  readonly files: readonly string[];
  readonly sizes: QwenSizes;
  /** Megatron's settings that decide the shapes of the weights. */
  readonly shapeSettings: Readonly<Record<string, number | boolean>>;
  readonly otherSettings: Readonly<Record<string, number | boolean | string>>;
  readonly scalesRope: boolean;
  readonly warnings: readonly string[];
}

function readJson(file: string): Record<string, unknown> {
  const text = readProjectText(file);
  try {
    return Object(JSON.parse(text));
  } catch (error) {
    throw unreadable(file, error);
  }
}

export function cannotConvert(folder: string, reason: string, otherwise = 'Give a Qwen2 or Qwen2.5 model'): Failure {
  return new Failure(`The config's weights are absent, and ${folder} cannot be converted in their place: ${reason}.`, {
    cause: 'weights-missing',
    fix: `${otherwise}, or ${MANUAL_ROUTE}`,
  });
}

/** In the order in which transformers looks for them: one file, or the shards that an index lists. */
function weightFiles(folder: string): string[] {
  for (const whole of ['model.safetensors', 'pytorch_model.bin'].map((name) => join(folder, name))) {
    if (isFile(whole)) return [whole];
    if (!isFile(`${whole}.index.json`)) continue;
    const names = new Set(Object.values(Object(readJson(`${whole}.index.json`).weight_map)));
    const shards = [...names].map((name) => join(folder, String(name))).sort();
    const lost = shards.find((shard) => !isFile(shard));
    if (lost === undefined) return shards;
    throw new Failure(`${lost} is missing from the model.`, {
      cause: 'model-missing',
      fix: 'Download the whole model again.',
    });
  }
  throw cannotConvert(folder, 'it has no model.safetensors and no pytorch_model.bin', 'Download the whole model');
}

function sizesOf(folder: string, config: Record<string, unknown>): QwenSizes {
  const count = (name: string, otherwise?: number) => {
    const value = config[name] ?? otherwise;
    if (typeof value === 'number' && Number.isInteger(value) && value > 0) return value;
    throw cannotConvert(folder, `its config.json has no whole number for ${name}`, 'Correct it');
  };
  const [hidden, heads, vocabulary] = [count('hidden_size'), count('num_attention_heads'), count('vocab_size')];
  return {
    layers: count('num_hidden_layers'),
    hidden,
    inner: count('intermediate_size'),
    heads,
    groups: count('num_key_value_heads', heads),
    headSize: count('head_dim', hidden / heads),
    vocabulary,
    paddedVocabulary: Math.ceil(vocabulary / VOCABULARY_MULTIPLE) * VOCABULARY_MULTIPLE,
    isTied: config.tie_word_embeddings === true,
  };
}

export function readQwen(folder: string): Qwen {
  const config = readJson(join(folder, 'config.json'));
  const architecture = valueAt(config, 'architectures', '0');
  if (config.model_type !== 'qwen2' || (architecture ?? 'Qwen2ForCausalLM') !== 'Qwen2ForCausalLM')
    throw cannotConvert(folder, `its architecture, ${architecture ?? config.model_type ?? 'unnamed'}, is unsupported`);
  if (config.quantization_config)
    throw cannotConvert(folder, 'quantized weights are unsupported', 'Give the model that it was made from');
  const sizes = sizesOf(folder, config);
  const setting = (name: keyof typeof DEFAULTS) => Number(config[name] ?? DEFAULTS[name]);
  const rope = config.rope_parameters ?? config.rope_scaling;
  const theta = Number(valueAt(rope, 'rope_theta') ?? setting('rope_theta'));
  const ropeType = valueAt(rope, 'rope_type') ?? valueAt(rope, 'type') ?? 'default';
  const unreadTheta = `${folder}/config.json has rope_theta only where transformers 5 puts it, and an older one gives vLLM ${setting('rope_theta')}. Add "rope_theta": ${theta} at its top level.`;
  return {
    folder,
    files: weightFiles(folder),
    sizes,
    shapeSettings: {
      num_layers: sizes.layers,
      hidden_size: sizes.hidden,
      ffn_hidden_size: sizes.inner,
      num_attention_heads: sizes.heads,
      group_query_attention: true,
      num_query_groups: sizes.groups,
      kv_channels: sizes.headSize,
      padded_vocab_size: sizes.paddedVocabulary,
      untie_embeddings_and_output_weights: !sizes.isTied,
      add_qkv_bias: true,
      disable_bias_linear: true,
      qk_layernorm: false,
      swiglu: true,
    },
    otherSettings: {
      use_mcore_models: true,
      normalization: 'RMSNorm',
      norm_epsilon: setting('rms_norm_eps'),
      position_embedding_type: 'rope',
      rotary_base: theta,
      max_position_embeddings: setting('max_position_embeddings'),
    },
    scalesRope: ropeType !== 'default',
    warnings: theta === setting('rope_theta') ? [] : [unreadTheta],
  };
}
