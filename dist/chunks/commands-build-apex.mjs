import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  BUILD_INPUTS,
  BUILD_OUTPUTS
} from "./commands-inputs-build.mjs";
import {
  checkoutToBuild,
  installApex
} from "./compile+compile-cache+compile-sources.mjs";
import {
  buildInstaller,
  findBuildMachine,
  withBuildContext
} from "./compile+compile-limit+compile-wheels.mjs";
import {
  Unacceptable,
  defineCommand,
  parsed,
  shared,
  withDefault
} from "./core.mjs";

// src/commands/build-apex.ts
var buildApex = defineCommand({
  name: "build-apex",
  role: "build",
  summary: "Build Ascend's apex once, cache the wheel and install it.",
  example: "--max-jobs 8",
  inputs: {
    "apex-version": withDefault(
      parsed("A branch, tag or commit of Ascend's apex.", (ref) => {
        if (/^\w[\w./+-]*$/.test(ref)) return ref;
        throw new Unacceptable("Use a branch, a tag or a commit, such as master.");
      }),
      "master"
    ),
    ...shared("source-dir"),
    ...BUILD_INPUTS
  },
  outputs: BUILD_OUTPUTS,
  async run(command) {
    const { inputs, job, publish } = command;
    const checkout = checkoutToBuild(command, "apex");
    const machine = await findBuildMachine(job, inputs);
    const plan = {
      ...machine,
      installer: await buildInstaller(job, inputs),
      minutes: inputs["timeout-minutes"],
      publish
    };
    await withBuildContext(
      job,
      inputs,
      plan,
      (context) => installApex(context, { ref: inputs["apex-version"], checkout })
    );
  }
});

export {
  buildApex
};
