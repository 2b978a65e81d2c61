import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  endNotedTrees
} from "./chunks/system-process-tree.mjs";
import {
  SECOND
} from "./chunks/system-units.mjs";
import "./chunks/system-files.mjs";
import "./chunks/runtime.mjs";

// src/hosts/entries/reap.ts
var [folder] = process.argv.slice(2);
if (folder) await endNotedTrees(folder, SECOND);
