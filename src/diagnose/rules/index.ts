import type { Rule } from '../rule.ts';
import { BUILD_RULES } from './builds.ts';
import { CANN_RULES } from './cann.ts';
import { CODE_RULES } from './code.ts';
import { DEVICE_RULES } from './devices.ts';
import { DISTRIBUTED_RULES } from './distributed.ts';
import { HOST_RULES } from './host.ts';
import { PACKAGE_RULES } from './packages.ts';

/** The rules under the headings that the troubleshooting page gives them. */
export const RULES_BY_TOPIC: Readonly<Record<string, readonly Rule[]>> = {
  CANN: CANN_RULES,
  'Python packages': PACKAGE_RULES,
  'Cards and driver': DEVICE_RULES,
  'Several ranks': DISTRIBUTED_RULES,
  Builds: BUILD_RULES,
  'The host': HOST_RULES,
  'Training code': CODE_RULES,
};

export const RULES: readonly Rule[] = Object.values(RULES_BY_TOPIC).flat();
