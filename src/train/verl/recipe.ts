import type { Recipe } from '../recipe.ts';
import { installVerl } from './install.ts';
import { planVerl, type VerlInputs } from './step.ts';

export const verl: Recipe<VerlInputs> = {
  title: 'verl',
  distribution: 'verl',
  builds: ['build-vllm-ascend'],
  takes: ['model', 'overrides', 'train-files', 'val-files', 'ray-address'],
  defaultTimeoutMinutes: 60,
  install: installVerl,
  plan: planVerl,
};
