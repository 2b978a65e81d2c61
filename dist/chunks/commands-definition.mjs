import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  didYouMean
} from "./system-suggest.mjs";

// src/commands/inputs/kinds.ts
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
var Unacceptable = class extends Error {
};
function parsed(description, parse) {
  return { description, shape: "value", absent: void 0, parse };
}
function text(description) {
  return parsed(description, (value) => value);
}
function path(description) {
  return parsed(description, (value, baseFolder) => {
    const absolute = absolutePath(value, baseFolder);
    if (absolute.startsWith("/proc/") && !existsSync(absolute)) throw new Unacceptable("Choose a path outside /proc.");
    return absolute;
  });
}
function absolutePath(value, baseFolder) {
  return value === "~" || value.startsWith("~/") ? join(homedir(), value.slice(1)) : resolve(baseFolder, value);
}
function choice(description, choices, aliases = {}) {
  const known = new Map([...choices.map((name) => [name, name]), ...Object.entries(aliases)]);
  const parse = (value) => {
    const chosen = known.get(value.toLowerCase());
    if (chosen === void 0) throw new Unacceptable(`${didYouMean(value, choices)}Use one of: ${choices.join(", ")}.`);
    return chosen;
  };
  return { ...parsed(description, parse), choices };
}
function toggle(description, byDefault = false) {
  const parse = (value) => {
    if (!/^(true|false)$/i.test(value)) throw new Unacceptable("Use true or false.");
    return value.toLowerCase() === "true";
  };
  return { description, shape: "switch", defaultText: String(byDefault), absent: byDefault, parse };
}
function integer(description, least = 1, most = Number.MAX_SAFE_INTEGER) {
  return parsed(description, (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new Unacceptable(`Use a whole number ${range}.`);
  });
}
function positiveNumber(description) {
  return parsed(description, (value) => {
    if (Number.isFinite(Number(value)) && Number(value) > 0) return Number(value);
    throw new Unacceptable("Use a number above 0, such as 5 or 0.5.");
  });
}
function size(description) {
  return parsed(description, (value) => {
    const [, amount, unit = "g"] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?b?|(?=$))$/i.exec(value) ?? /^(\d+) ?(b)$/i.exec(value) ?? [];
    if (amount === void 0) throw new Unacceptable("Use a size such as 512MiB or 50GiB.");
    return Math.round(Number(amount) * 1024 ** "bkmgt".indexOf(unit.toLowerCase()));
  });
}
function list(description, parseItem, separator = /[\n,]/) {
  const parse = (value, baseFolder) => value.split(separator).map((item) => item.trim()).filter((item) => item !== "").map((item) => parseItem(item, baseFolder));
  return { description, shape: "list", absent: [], parse };
}
function withDefault(input, defaultText) {
  return { ...input, defaultText, absent: input.parse(defaultText, ".") };
}
function runnerMaySet(input) {
  return { ...input, runnerMaySet: true };
}
function variableName(inputName) {
  return `ASCEND_CI_${inputName.toUpperCase().replaceAll("-", "_")}`;
}
function defaultValues(inputs) {
  return Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, input.absent]));
}

// src/commands/definition.ts
function defineCommand(command) {
  return command;
}
var COMMON_INPUTS = {
  leg: text("One row of the `matrix` output, as JSON. It supplies the inputs that are not given."),
  "stack-file": path("The stack file. Defaults to `ascend-stack.yml` in the working directory, if there is one.")
};
var COMMON_OUTPUTS = {
  record: "Path of the job record, which every command of the job adds to."
};
function allInputs(command) {
  return { ...command.inputs, ...COMMON_INPUTS };
}
function allOutputs(command) {
  return { ...command.outputs, ...COMMON_OUTPUTS };
}

export {
  Unacceptable,
  parsed,
  text,
  path,
  absolutePath,
  choice,
  toggle,
  integer,
  positiveNumber,
  size,
  list,
  withDefault,
  runnerMaySet,
  variableName,
  defaultValues,
  defineCommand,
  allInputs,
  allOutputs
};
