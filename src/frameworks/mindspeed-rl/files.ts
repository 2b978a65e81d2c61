import { join } from 'node:path';
import { dataFolders, type RayInputs } from '../../train/ray/run-driver.ts';
import type { StepRequest, StepSession } from '../../train/recipe.ts';
import type { Config, ConfigSource } from '../hydra/compose.ts';
import { type Override, overridesOf } from '../hydra/overrides.ts';
import { absolute, actorKey, dataFilesOf, requireData, requireTokenizer } from './config.ts';
import { convertOnce } from './conversion.ts';
import { preprocess } from './preprocess.ts';
import { type Load, planReplacement, presentWeights, type Replacement, requireWeights } from './weights.ts';

/** The inputs that say where the weights and the data come from. */
export interface FileInputs extends RayInputs {
  readonly preprocess?: string;
  readonly 'train-files': readonly string[];
  readonly store?: string;
}

type Request = StepRequest<FileInputs>;

/** The user's config, found and composed. */
export interface Training {
  readonly checkout: string;
  readonly source: ConfigSource;
  readonly config: Config;
  readonly users: readonly Override[];
  readonly loads: readonly Load[];
}

const PREPROCESSED = 'prompts';

/** `model` as it lies on this node. */
export interface LocatedModel {
  readonly folder: string;
  /** Set where it stands in for weights that are absent. */
  readonly replacement?: Replacement;
  /** The folders that it was converted into, by the key that names each. */
  readonly converted?: Readonly<Record<string, string>>;
}

export function planModel({ config, loads, users }: Training, folder: string): LocatedModel {
  return { folder, replacement: planReplacement(config, loads, users, folder) };
}

/** Ray's workers may start in any folder, so every path is made absolute. */
export function pathsOf(request: Request, { checkout, config, loads }: Training, model?: LocatedModel) {
  const tokenizerKey = actorKey(config, 'tokenizer_name_or_path');
  const dataKey = actorKey(config, 'data_path');
  const tokenizer = model?.folder ?? absolute(config[tokenizerKey], checkout);
  const data =
    request.inputs.preprocess === undefined
      ? absolute(config[dataKey], checkout, (prefix) => dataFilesOf(prefix).length > 0)
      : join(dataFolders(request).everywhere, PREPROCESSED);
  const weights = { ...presentWeights(loads), ...model?.converted };
  const overrides = overridesOf({ ...weights, [tokenizerKey]: tokenizer, [dataKey]: data }, '++');
  return { tokenizerKey, tokenizer, data, weights, overrides };
}

/** On the head: refuses what is missing, and makes the data where that is asked for. */
export async function prepareFiles(request: Request, session: StepSession, training: Training, model?: LocatedModel) {
  const { job, inputs } = request;
  const { checkout, loads } = training;
  const { tokenizerKey, tokenizer, data } = pathsOf(request, training, model);
  requireWeights(loads, model !== undefined);
  requireTokenizer(tokenizerKey, tokenizer);
  if (inputs.preprocess === undefined)
    return requireData(data, 'Correct data_path in the config, or give preprocess to have the data made.');
  const outputPrefix = join(dataFolders(request).local, PREPROCESSED);
  const wanted = { checkout, config: inputs.preprocess, rawFile: inputs['train-files'][0], tokenizer, outputPrefix };
  await job.phase('Preprocess the data', () => preprocess(request, session, wanted));
}

/** Every node converts into its own store, so that no disk need be shared. */
export async function withWeights(request: Request, session: StepSession, model: LocatedModel): Promise<LocatedModel> {
  const { replacement } = model;
  if (replacement === undefined) return model;
  for (const notice of replacement.notices) request.job.notice(notice);
  for (const warning of replacement.model.warnings) request.job.warning(warning);
  const converted: Record<string, string> = {};
  for (const [key, split] of Object.entries(replacement.splits))
    converted[key] = await convertOnce(request, session, replacement.model, split);
  return { ...model, converted };
}
