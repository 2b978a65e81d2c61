import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  SECOND,
  endNotedTrees
} from "./chunks/commands-index.mjs";
import "./chunks/semver-classes-range.mjs";

// src/hosts/entries/reap.ts
var [folder] = process.argv.slice(2);
if (folder) await endNotedTrees(folder, SECOND);
