/** What a command is for. Whoever reads a job's record goes by its steps' roles, never by their commands' names. */
export const ROLES = [
  // These try a stack, so their steps make a leg's result.
  'set-up',
  'build',
  'train',
  'test',
  // These do not. `rebuild` restores another job's leg, which its `leg` input may give by name alone.
  'diagnose',
  'rebuild',
  'housekeeping',
] as const;
export type Role = (typeof ROLES)[number];

/** Only a step of this kind can make a leg good, and only such a step can be replayed. */
export function givesVerdict(role: Role): boolean {
  return role === 'train' || role === 'test';
}

export function triesStack(role: Role): boolean {
  return role === 'set-up' || role === 'build' || givesVerdict(role);
}
