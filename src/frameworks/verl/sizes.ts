import { BadInput } from '../../system/failure.ts';
import { type Override, overridesOf, settingOf } from '../hydra/overrides.ts';
import type { Traits } from './traits.ts';

const ACTOR = 'actor_rollout_ref.actor';
export const ROLLOUT = 'actor_rollout_ref.rollout';
const REF = 'actor_rollout_ref.ref';

const BATCH = 'data.train_batch_size';
const MINI = `${ACTOR}.ppo_mini_batch_size`;
const MICRO = `${ACTOR}.ppo_micro_batch_size_per_gpu`;
const SAMPLES = `${ROLLOUT}.n`;
const TENSOR_PARALLEL = `${ROLLOUT}.tensor_model_parallel_size`;
const AGENTS = `${ROLLOUT}.agent.num_workers`;
const LOG_PROB_MICROS = [ROLLOUT, REF].map((role) => `${role}.log_prob_micro_batch_size_per_gpu`);

/** Each of these takes devices out of the actor's data-parallel group. */
const MODEL_PARALLEL = [
  `${ACTOR}.ulysses_sequence_parallel_size`,
  `${ACTOR}.fsdp_config.ulysses_sequence_parallel_size`,
  `${ACTOR}.megatron.tensor_model_parallel_size`,
  `${ACTOR}.megatron.pipeline_model_parallel_size`,
  `${ACTOR}.megatron.context_parallel_size`,
];

/** With several prompts, one whose samples happen to score alike cannot fail the step. */
const FEWEST_PROMPTS = 4;
/** A worker that only passes samples on or scores them costs more to start than this many samples do. */
const SAMPLES_PER_HELPER = 256;
const MOST_HELPERS = 8;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const lcm = (a: number, b: number): number => (a / gcd(a, b)) * b;
const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

function divisorsOf(value: number): number[] {
  const small = Array.from({ length: Math.floor(Math.sqrt(value)) }, (_, i) => i + 1).filter((d) => value % d === 0);
  return [...new Set([...small, ...small.map((d) => value / d).reverse()])];
}

/** A count that the user set, following interpolations such as `${data.train_batch_size}`. */
export function countOf(users: readonly Override[], key: string, visited: string[] = []): number | undefined {
  const text = settingOf(users, key);
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,6}$/.test(text)) return Number(text);
  const target = /^\$\{([\w.]+)\}$/.exec(text)?.[1];
  const linked = target === undefined || visited.includes(key) ? undefined : countOf(users, target, [...visited, key]);
  if (linked !== undefined) return linked;
  throw new BadInput(`${key}=${text} is not a positive whole number.`, 'Write a number, or leave it to be derived.');
}

function requireDivides(part: number, whole: number, key: string, what: string): void {
  if (whole % part === 0) return;
  throw new BadInput(
    `${key}=${part} does not divide ${what}.`,
    `Use ${divisorsOf(whole).slice(0, 8).join(', ')}, or leave it out to have it derived.`,
  );
}

function requireMultiple(value: number, unit: number, key: string, why: string): void {
  if (value % unit === 0) return;
  throw new BadInput(
    `${key}=${value} ${why}.`,
    `Use a multiple of ${unit}, such as ${roundUp(value, unit)}, or leave it out to have it derived.`,
  );
}

function dataParallelSize(users: readonly Override[], devices: number): number {
  const [sequence = 1, sequenceAgain = 1, ...megatron] = MODEL_PARALLEL.map((key) => countOf(users, key) ?? 1);
  const group = megatron.reduce((product, size) => product * size, Math.max(sequence, sequenceAgain));
  const keys = MODEL_PARALLEL.filter((key) => (countOf(users, key) ?? 1) > 1).join(' × ');
  requireDivides(group, devices, keys, `the ${devices} device(s)`);
  return devices / group;
}

export function usesMegatron(users: readonly Override[], configName: string): boolean {
  const engine = settingOf(users, `${ACTOR}.strategy`) ?? settingOf(users, 'model_engine') ?? configName;
  return engine.includes('megatron');
}

export interface Sizes {
  /** Prompts in one step. */
  readonly batch: number;
  /** The samples that each rollout engine generates in one step. */
  readonly samplesPerEngine: number;
  /** How many workers of each kind the step can use beside those that hold the model. It divides `batch`. */
  readonly helpers: number;
  readonly overrides: Override[];
}

/**
 * Fills in the sizes that the user left open so that all fit `devices`, and refuses those that cannot: verl would
 * find most of them only after loading the model on every card.
 */
export function deriveSizes(users: readonly Override[], devices: number, traits: Traits, configName = ''): Sizes {
  const count = (key: string) => countOf(users, key);
  const isDynamic = /^true$/i.test(settingOf(users, `${ACTOR}.use_dynamic_bsz`) ?? '');
  const groups = dataParallelSize(users, devices);
  const tensorParallel = count(TENSOR_PARALLEL) ?? 1;
  requireDivides(tensorParallel, devices, TENSOR_PARALLEL, `the ${devices} device(s)`);

  const fixed = count(MINI) ?? count(BATCH);
  const samples = count(SAMPLES) ?? (fixed === undefined ? 2 : lcm(2, devices / gcd(devices, fixed)));
  /** The fewest prompts whose samples split into `parts` equal parts. */
  const promptsFor = (parts: number) => parts / gcd(parts, samples);
  const micro = isDynamic ? 1 : (count(MICRO) ?? 1);
  const logProbMicros = LOG_PROB_MICROS.map((key) => (traits.evenLogProbBatches && !isDynamic && count(key)) || 1);

  // verl deals a batch to Megatron's data-parallel groups, and to FSDP's devices unless its size is dynamic.
  const takers = usesMegatron(users, configName) || isDynamic ? groups : devices;
  const batchUnit = traits.dealsPrompts ? devices : promptsFor(takers);
  const miniUnit = count(MINI) ?? promptsFor(groups * micro);
  const units = [miniUnit, batchUnit, count(AGENTS) ?? 1, ...logProbMicros.map((u) => promptsFor(groups * u))];
  const batch = count(BATCH) ?? roundUp(FEWEST_PROMPTS, units.reduce(lcm));
  const mini = count(MINI) ?? batch;

  const named = (parts: number) => `${parts} ${parts === devices ? 'devices' : 'data-parallel groups'}`;
  const uneven = (parts: string) => `with ${samples} samples a prompt does not split evenly over ${parts}`;
  requireMultiple(batch, batchUnit, BATCH, uneven(named(traits.dealsPrompts ? devices : takers)));
  if (mini > batch) {
    throw new BadInput(`${MINI}=${mini} is larger than ${BATCH}=${batch}.`, `Use at most ${batch}, or leave it out.`);
  }
  requireMultiple(mini, promptsFor(groups), MINI, uneven(named(groups)));
  const share = (prompts: number) => (prompts * samples) / groups;
  requireDivides(micro, share(mini), MICRO, `the ${share(mini)} samples that each device gets of a mini batch`);
  if (traits.evenLogProbBatches) requireDivides(mini, batch, MINI, `${BATCH}=${batch}`);
  for (const [index, key] of LOG_PROB_MICROS.entries()) {
    requireDivides(logProbMicros[index] ?? 1, share(batch), key, `the ${share(batch)} samples that each device gets`);
  }
  const mostHelpers = Math.min((batch * samples) / SAMPLES_PER_HELPER, MOST_HELPERS);
  const helpers = divisorsOf(batch).findLast((d) => d <= mostHelpers) ?? 1;
  const agents = count(AGENTS) ?? helpers;
  if (traits.agentWorkers) requireDivides(agents, batch * samples, AGENTS, `the ${batch * samples} samples of a step`);

  // verl refuses a micro batch size given under both its old name and its new one.
  const micros = [MICRO, ...LOG_PROB_MICROS].filter((key) => count(key.replace(/_per_gpu$/, '')) === undefined);
  return {
    batch,
    samplesPerEngine: Math.ceil((batch * samples * tensorParallel) / devices),
    helpers,
    overrides: overridesOf({
      [BATCH]: batch,
      [MINI]: mini,
      ...Object.fromEntries(micros.map((key) => [key, 1])),
      [SAMPLES]: samples,
      [TENSOR_PARALLEL]: tensorParallel,
      [AGENTS]: traits.agentWorkers ? agents : undefined,
    }),
  };
}
