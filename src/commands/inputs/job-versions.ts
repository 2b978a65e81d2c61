import { FRAMEWORK_ALIASES, FRAMEWORKS, type StackRequest } from '../../stack/stack.ts';
import type { Context } from '../definition.ts';

/** What the leg or the stack file says of the stack above CANN, for a command that has no inputs for all of it. */
export function versionsOfJob({ leg, stackFile }: Pick<Context<never, never>, 'leg' | 'stackFile'>): StackRequest {
  const value = (name: string) => leg?.[name]?.toString() || stackFile?.values.get(name);
  const names = ['torch', 'torch-npu', 'python', 'vllm-ascend', 'framework'].map((name) => `${name}-version`);
  const written = value('framework')?.toLowerCase() ?? '';
  return {
    ...Object.fromEntries(names.map((name) => [name, value(name)])),
    framework: FRAMEWORKS.find((name) => name === (FRAMEWORK_ALIASES[written] ?? written)),
  };
}
