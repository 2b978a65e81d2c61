import { BadInput } from '../../system/failure.ts';
import type { Config } from '../hydra/compose.ts';
import { type Role, settingKey } from './config.ts';
import { cannotConvert, type Qwen } from './qwen.ts';

/** How a config spreads a model over cards, which is also how its checkpoint must be cut. */
export interface Split {
  readonly tensorRanks: number;
  /** For each pipeline stage, the layers of each of its chunks. Only a virtual pipeline has several chunks. */
  readonly stages: readonly (readonly (readonly number[])[])[];
}

const range = (length: number, start = 0) => Array.from({ length }, (_, index) => start + index);
const sum = (counts: readonly number[]) => counts.reduce((total, count) => total + count, 0);

function sizeAt(config: Config, key: string): number {
  const size = key in config ? Number(config[key]) : 1;
  if (Number.isInteger(size) && size > 0) return size;
  throw new BadInput(`${key} is not a whole number above 0.`, 'Correct it in the config or in overrides.');
}

function requireDivisor(key: string, size: number, counts: Record<string, number>): void {
  const uneven = Object.entries(counts).find(([, count]) => count % size !== 0);
  if (uneven === undefined) return;
  const fitting = range(16, 1).filter((other) => Object.values(counts).every((count) => count % other === 0));
  throw new BadInput(
    `${key} is ${size}, which does not divide the model's ${uneven[1]} ${uneven[0]}.`,
    `In overrides, set it to one of ${fitting.join(', ')}.`,
  );
}

function layersPerStage(config: Config, role: Role, layers: number): number[] {
  const stagesKey = settingKey(config, role, 'pipeline_model_parallel_size');
  const listKey = settingKey(config, role, 'num_layer_list');
  const stages = sizeAt(config, stagesKey);
  // MindSpeed-LLM drops the list where there is no pipeline.
  if (!config[listKey] || stages === 1) {
    requireDivisor(stagesKey, stages, { layers });
    return range(stages).map(() => layers / stages);
  }
  const counts = String(config[listKey]).split(',').map(Number);
  const areWhole = counts.every((count) => Number.isInteger(count) && count > 0);
  if (areWhole && counts.length === stages && sum(counts) === layers) return counts;
  throw new BadInput(
    `${listKey} is ${config[listKey]}, which does not share the model's ${layers} layers among ${stages} stages.`,
    `In overrides, give it ${stages} numbers that add up to ${layers}, in quotes, or null for equal stages.`,
  );
}

export function splitOf(config: Config, role: Role, { folder, sizes }: Qwen): Split {
  const keyOf = (name: string) => settingKey(config, role, name);
  const [noopKey, tensorKey] = [keyOf('noop_layers'), keyOf('tensor_model_parallel_size')];
  if ((config[noopKey] ?? '') !== '')
    throw cannotConvert(folder, `${noopKey} is unsupported`, `Add ${noopKey}=null to overrides`);
  const tensorRanks = sizeAt(config, tensorKey);
  requireDivisor(tensorKey, tensorRanks, {
    'key and value heads': sizes.groups,
    'feed-forward units': sizes.inner,
    tokens: sizes.paddedVocabulary,
  });
  const counts = layersPerStage(config, role, sizes.layers);
  const chunkKey = keyOf('num_layers_per_virtual_pipeline_stage');
  if (!config[chunkKey] || counts.length === 1)
    return { tensorRanks, stages: counts.map((count, stage) => [range(count, sum(counts.slice(0, stage)))]) };

  const chunkSize = sizeAt(config, chunkKey);
  const perStage = sizes.layers / counts.length;
  requireDivisor(chunkKey, chunkSize, { 'layers on each stage': perStage });
  // The chunks are dealt to the stages in turn.
  const chunksOf = (stage: number) =>
    range(perStage / chunkSize).map((round) => range(chunkSize, (round * counts.length + stage) * chunkSize));
  return { tensorRanks, stages: range(counts.length).map(chunksOf) };
}
