import { join } from 'node:path';
import { BadInput, Failure } from '../../system/failure.ts';
import { isFile, isFolder } from '../../system/files.ts';
import type { Config } from '../hydra/compose.ts';
import type { Override } from '../hydra/overrides.ts';
import { absolute, type Role, settingKey } from './config.ts';
import { cannotConvert, MANUAL_ROUTE, type Qwen, readQwen } from './qwen.ts';
import { type Split, splitOf } from './split.ts';

/** Megatron finds the weights through this file, and without it starts from random ones. */
const TRACKER = 'latest_checkpointed_iteration.txt';

/** A setting of the config that names weights, and the role whose parallel sizes they must have. */
export interface Load {
  readonly key: string;
  readonly role: Role;
  readonly folder?: string;
}

/** The weights that are absent, and that `model` will be converted to. */
export interface Replacement {
  readonly model: Qwen;
  /** By the key of the setting that will name the converted folder. */
  readonly splits: Readonly<Record<string, Split>>;
  /** Megatron's description of the model, by key. */
  readonly settings: Readonly<Record<string, number | boolean | string>>;
  readonly notices: readonly string[];
}

/** The actor's weights, and those of a separate reference or reward model. */
export function loadsOf(config: Config, checkout: string): Load[] {
  const load = (role: Role, key = settingKey(config, role, 'load')): Load => ({
    key,
    role,
    folder: typeof config[key] === 'string' ? absolute(config[key], checkout) : undefined,
  });
  const hasCards = (resource: string) => typeof config[`rl_config.${resource}_resource.num_npus`] === 'number';
  // Where the reference shares the actor's cards, it starts from the actor's weights unless this names others.
  const sharedReference = load('actor_config', 'rl_config.integrated_mode_config.ref_model_load_path');
  return [
    load('actor_config'),
    ...(sharedReference.folder ? [sharedReference] : []),
    ...(hasCards('reference') ? [load('ref_config')] : []),
    ...(hasCards('reward') ? [load('reward_config')] : []),
  ];
}

const isAbsent = ({ folder }: Load) => folder === undefined || !isFile(join(folder, TRACKER));

/** The folders that hold weights, by the key that names each. */
export function presentWeights(loads: readonly Load[]): Record<string, string> {
  return Object.fromEntries(loads.flatMap((load) => (load.folder && !isAbsent(load) ? [[load.key, load.folder]] : [])));
}

function describeAbsence({ key, folder }: Load): string {
  if (folder === undefined) return `${key} is not set`;
  if (!isFolder(folder)) return `${key} names ${folder}, which does not exist`;
  const state = isFile(join(folder, 'config.json')) ? 'holds Hugging Face weights' : `has no ${TRACKER}`;
  return `${key} names ${folder}, which ${state}`;
}

/** A reward model has a head of its own, so a language model cannot stand in for it. */
const isReplaceable = ({ role }: Load) => role !== 'reward_config';

export function requireWeights(loads: readonly Load[], hasModel: boolean): void {
  const absent = loads.find((load) => isAbsent(load) && !(hasModel && isReplaceable(load)));
  if (absent === undefined) return;
  throw new Failure(`MindSpeed-RL needs weights in Megatron's format, but ${describeAbsence(absent)}.`, {
    cause: 'weights-missing',
    fix: isReplaceable(absent)
      ? `Give a Qwen2 or Qwen2.5 model as \`model\`, and it is converted for you. For any other, ${MANUAL_ROUTE}`
      : "Convert the reward model for its parallel sizes with MindSpeed-LLM's convert_ckpt.py.",
  });
}

/** vLLM builds its model from config.json, so the config must describe that one, whichever it was written for. */
function describeModel(config: Config, role: Role, model: Qwen, users: readonly Override[]) {
  const keyOf = (name: string) => settingKey(config, role, name);
  const isUsers = (name: string) => users.some(({ key }) => key === keyOf(name));
  if (model.scalesRope && !config[keyOf('rope_scaling_type')])
    throw cannotConvert(
      model.folder,
      'it scales its positions, and the config does not',
      'Describe that in the config',
    );
  const differing = Object.entries(model.shapeSettings).filter(
    ([name, value]) => (config[keyOf(name)] ?? value) !== value,
  );
  const [name, value] = differing.find(([name]) => isUsers(name)) ?? [];
  if (name !== undefined) {
    throw new BadInput(
      `overrides sets ${keyOf(name)} to ${config[keyOf(name)]}, but for ${model.folder} it is ${value}.`,
      "Leave it out: the model's sizes are taken from its config.json.",
    );
  }
  const described = Object.entries({ ...model.shapeSettings, ...model.otherSettings });
  return {
    settings: described.flatMap(([name, value]) => (isUsers(name) ? [] : [[`${role}.${name}`, value] as const])),
    changes: differing.map(([name, value]) => `${name} from ${config[keyOf(name)]} to ${value}`),
  };
}

/** Undefined where the config's own weights are there. */
export function planReplacement(
  config: Config,
  loads: readonly Load[],
  users: readonly Override[],
  modelFolder: string,
): Replacement | undefined {
  const absent = loads.filter((load) => isAbsent(load) && isReplaceable(load));
  if (absent.length === 0) return undefined;
  const model = readQwen(modelFolder);
  const descriptions = absent.map(({ role }) => describeModel(config, role, model, users));
  const changes = [...new Set(descriptions.flatMap(({ changes }) => changes))];
  // A key of the role's own section, since roles that share one may be split differently.
  const ownKey = ({ key, role }: Load) => (key.endsWith('.load') ? `${role}.load` : key);
  return {
    model,
    splits: Object.fromEntries(absent.map((load) => [ownKey(load), splitOf(config, load.role, model)])),
    settings: Object.fromEntries(descriptions.flatMap(({ settings }) => settings)),
    notices: [
      ...absent.map((load) => `${describeAbsence(load)}, so the weights of ${modelFolder} are used.`),
      ...(changes.length > 0
        ? [`The config describes another model, so this step changes ${changes.join(', ')}.`]
        : []),
    ],
  };
}
