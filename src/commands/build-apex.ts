import { installApex } from '../compile/apex.ts';
import { buildInstaller, findBuildMachine, withBuildContext } from '../compile/context.ts';
import { parsed, Unacceptable, withDefault } from '../inputs/kinds.ts';
import { shared } from '../inputs/shared.ts';
import { defineCommand } from './definition.ts';
import { BUILD_INPUTS, BUILD_OUTPUTS } from './inputs/build.ts';
import { checkoutToBuild } from './inputs/source-dir.ts';

export const buildApex = defineCommand({
  name: 'build-apex',
  role: 'build',
  summary: "Build Ascend's apex once, cache the wheel and install it.",
  example: '--max-jobs 8',
  inputs: {
    'apex-version': withDefault(
      parsed("A branch, tag or commit of Ascend's apex.", (ref) => {
        if (/^\w[\w./+-]*$/.test(ref)) return ref;
        throw new Unacceptable('Use a branch, a tag or a commit, such as master.');
      }),
      'master',
    ),
    ...shared('source-dir'),
    ...BUILD_INPUTS,
  },
  outputs: BUILD_OUTPUTS,
  async run(command) {
    const { inputs, job, publish } = command;
    const checkout = checkoutToBuild(command, 'apex');
    const machine = await findBuildMachine(job, inputs);
    const plan = {
      ...machine,
      installer: await buildInstaller(job, inputs),
      minutes: inputs['timeout-minutes'],
      publish,
    };
    await withBuildContext(job, inputs, plan, (context) =>
      installApex(context, { ref: inputs['apex-version'], checkout }),
    );
  },
});
