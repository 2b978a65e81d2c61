// verl swaps NPU operators into transformers' models. When that fails it logs a warning, and trains without them.
import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../../system/failure.ts';
import type { StepRequest } from '../../train/recipe.ts';
import { failUnlessAllowed } from '../../train/witness/allow.ts';

export const PATCH_PROBE = 'frameworks/verl/try_npu_patches.py';
/** Each line about a failed patch holds this, be it verl's or that of worker_hooks.py. */
export const PATCH_MARKER = 'Failed to apply ';

const FIX = 'Use the transformers that this verl pins, which setup-framework installs unless the job asks for another.';
/** Up to 0.8 the patches fail as one, under the name NPU. From 0.9 each type of model has its own. */
const FAILED = new RegExp(`${PATCH_MARKER}(\\w+) patches: .*`);

/** For the errors that the probe found at set-up. */
export function patchWarning(transformers: string | undefined, errors: readonly string[]): string {
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  return `verl cannot apply its NPU patches to transformers ${transformers}, and would train without them: ${errors[0]}${more}. ${FIX}`;
}

/** Throws if the trained model, of `modelType` in its config.json, went without its patches. Warns of other models'. */
export function requirePatches(
  { job, allow }: Pick<StepRequest, 'job' | 'allow'>,
  lines: readonly string[],
  modelType: string | undefined,
): void {
  const failed = lines.map((line) => FAILED.exec(stripVTControlCharacters(line))).filter((match) => match !== null);
  // The language part of a model that also takes images is patched with the whole.
  const own = failed.find(([, name]) => name === 'NPU' || name === modelType?.replace(/_text$/, ''));
  if (own === undefined) {
    if (failed[0]) job.warning(`verl lacks the NPU patches of a model that it did not train: ${failed[0][0]}. ${FIX}`);
    return;
  }
  const failure = new Failure(`verl trained without its NPU patches. It logged: ${own[0]}.`, {
    cause: 'npu-patches-failed',
    fix: `${FIX} To train without the patches, add npu-patches-failed to allow.`,
  });
  failUnlessAllowed({ job, allow }, failure);
}
