import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  setupCann
} from "./commands-setup-cann.mjs";
import "./commands-index.mjs";
import "./semver-classes-range.mjs";
export {
  setupCann
};
