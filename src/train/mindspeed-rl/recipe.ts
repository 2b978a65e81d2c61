import type { Recipe } from '../recipe.ts';
import { type AssemblyInputs, assemble } from './assemble.ts';
import { type MindSpeedInputs, planMindSpeed } from './step.ts';

export const mindspeedRl: Recipe<MindSpeedInputs, AssemblyInputs> = {
  title: 'MindSpeed-RL',
  builds: ['build-apex', 'build-vllm-ascend'],
  takes: ['config', 'preprocess', 'model', 'overrides', 'train-files', 'ray-address'],
  defaultTimeoutMinutes: 60,
  install: assemble,
  plan: planMindSpeed,
};
