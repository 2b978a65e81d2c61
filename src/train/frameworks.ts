import type { Framework } from '../stack/stack.ts';
import { BadInput } from '../system/failure.ts';

/** A framework is a recipe file and a line here. */
const RECIPES = {
  torch: async () => (await import('./built-in/torch.ts')).torch,
  colossalai: async () => (await import('./built-in/colossalai.ts')).colossalai,
  verl: async () => (await import('./verl/recipe.ts')).verl,
  'mindspeed-rl': async () => (await import('./mindspeed-rl/recipe.ts')).mindspeedRl,
};

export type AnyRecipe = Awaited<ReturnType<(typeof RECIPES)[keyof typeof RECIPES]>>;

export function loadRecipe(framework: Framework): Promise<AnyRecipe> {
  const recipes: Partial<Record<Framework, () => Promise<AnyRecipe>>> = RECIPES;
  const load = recipes[framework];
  if (!load)
    throw new BadInput(`There is no recipe for ${framework}.`, `Use one of: ${Object.keys(RECIPES).join(', ')}.`);
  return load();
}
