import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  nearestRow
} from "./stack-tables.mjs";
import {
  minorVersion
} from "./renovatebot-pep440.mjs";
import {
  FRAMEWORKS
} from "./core.mjs";

// src/stack/framework-pins.ts
function pinsBesidePlugin(tables, vllmAscend, name) {
  return FRAMEWORKS.flatMap((framework) => framework === "torch" ? [] : tables[framework]).filter((row) => row.vllmAscend && minorVersion(row.vllmAscend) === minorVersion(vllmAscend)).flatMap((row) => row.pins?.[name] ?? []);
}
function frameworkPins(tables, stack, version = stack.frameworkVersion ?? "") {
  const { framework, vllmAscend } = stack;
  const row = framework && framework !== "torch" ? nearestRow(tables[framework], version) : void 0;
  const fitPlugin = !vllmAscend || !row?.vllmAscend || minorVersion(vllmAscend) === minorVersion(row.vllmAscend);
  return { pins: row?.pins ?? {}, areBinding: fitPlugin && row?.version === version, fitPlugin };
}

export {
  pinsBesidePlugin,
  frameworkPins
};
