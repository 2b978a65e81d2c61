import { choice, list, path, toggle, Unacceptable, withDefault } from '../../inputs/kinds.ts';
import { shared } from '../../inputs/shared.ts';
import { parseRequirement, type Requirement } from '../../python/requirement.ts';
import { COMPANIONS } from '../../stack/stack.ts';
import { didYouMean } from '../../system/text/suggest.ts';

/** The inputs that only setup-torch-npu has. */
export const TORCH_STACK_INPUTS = {
  extras: list(
    'Any of `torchvision`, `torchaudio` and `triton-ascend`. Each gets the version that fits, unless pinned with `==`.',
    extra,
    /[\n,]|(?<=\w) +(?=[a-z])/i,
  ),
  ...shared('wheels'),
  'version-file': path(
    "A requirements file, `pyproject.toml`, `uv.lock`, `pylock.toml` or conda `environment.yml` whose pins of the stack's packages and of Python are followed. `FILE[extra]` chooses an extra or group.",
  ),
  guard: toggle('Export constraints that keep later `pip` and `uv pip` installs from changing torch.', true),
  verify: withDefault(
    choice('How far to check: one `operator` on the device or, without a card, `import` or `none`.', [
      'operator',
      'import',
      'none',
    ]),
    'operator',
  ),
};

function extra(value: string): Requirement {
  const requirement = parseRequirement(value);
  if (
    requirement &&
    COMPANIONS.some((name) => name === requirement.name) &&
    !requirement.location &&
    !requirement.marker
  )
    return requirement;
  throw new Unacceptable(`${didYouMean(value, COMPANIONS)}Use ${COMPANIONS.join(', ')}; a wheel goes in wheels.`);
}
