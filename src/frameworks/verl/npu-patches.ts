// verl swaps NPU operators into transformers' models. When that fails it logs a warning, and trains without them.
import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../../system/failure.ts';
import type { Launch, StepPlan, StepRequest } from '../../train/recipe.ts';
import { allowedWarning } from '../../train/witness/warnings.ts';

export const PATCH_PROBE = 'frameworks/verl/try_npu_patches.py';

const FIX = 'Use the transformers that this verl pins, which setup-framework installs unless the job asks for another.';
/** Up to 0.8 the patches fail as one. From 0.9 each model has its own, and the job may train none of those that failed. */
const ALL_FAILED = /Failed to apply NPU patches: .*/;
const SOME_FAILED = /Failed to apply (?:(?!NPU )\w+ patches: .*|patches for \d+ model\(s\))/;

/** For the errors that the probe found at set-up. */
export function patchWarning(transformers: string | undefined, errors: readonly string[]): string {
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  return `verl cannot apply its NPU patches to transformers ${transformers}, and would train without them: ${errors[0]}${more}. ${FIX}`;
}

/** The plan, with the output of its children read for failed patches. Ray passes the workers' lines on to the driver. */
export function watchingPatches(request: StepRequest, plan: StepPlan): StepPlan {
  return {
    ...plan,
    run(session) {
      async function launch(child: Launch): Promise<void> {
        const lines: string[] = [];
        const onLine = (line: string) => {
          if (ALL_FAILED.test(line) || SOME_FAILED.test(line)) lines.push(stripVTControlCharacters(line));
          child.onLine?.(line);
        };
        await session.launch({ ...child, onLine });
        requirePatches(request, lines);
      }
      return plan.run({ ...session, launch });
    },
  };
}

function requirePatches({ job, allow }: StepRequest, lines: readonly string[]): void {
  const firstOf = (form: RegExp) => lines.map((line) => form.exec(line)?.[0]).find(Boolean);
  const [all, some] = [firstOf(ALL_FAILED), firstOf(SOME_FAILED)];
  if (some) job.warning(`verl trained without some of its NPU patches. It logged: ${some}. ${FIX}`);
  if (all === undefined) return;
  const failure = new Failure(`verl trained without its NPU patches. It logged: ${all}.`, {
    cause: 'npu-patches-failed',
    fix: `${FIX} To train without the patches, add npu-patches-failed to allow.`,
  });
  if (!allow.includes('npu-patches-failed')) throw failure;
  job.warning(allowedWarning(failure));
}
