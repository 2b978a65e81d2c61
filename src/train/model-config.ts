import { join } from 'node:path';
import { readJsonIfPresent } from '../system/files.ts';

/** What we read of a Hugging Face model's config.json. */
export interface ModelConfig {
  readonly model_type?: string;
  readonly max_position_embeddings?: number;
  readonly initializer_range?: number;
}

/** Undefined for a model that is still only a name. */
export function readModelConfig(model: string): ModelConfig | undefined {
  return readJsonIfPresent<ModelConfig>(join(model, 'config.json'));
}
