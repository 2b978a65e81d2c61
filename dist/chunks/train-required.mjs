import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  installedPackages
} from "./python.mjs";
import {
  Failure,
  isFile
} from "./system-store.mjs";

// src/train/required.ts
import { join } from "node:path";
function requirePackage(python, name, fix) {
  const isOnPath = python.importPaths.some((folder) => isFile(join(folder, name, "__init__.py")));
  if (isOnPath || installedPackages(python).has(name.replaceAll("_", "-"))) return;
  throw new Failure(`The step needs ${name}, which is not installed for ${python.executable}.`, {
    cause: "package-missing",
    fix
  });
}

export {
  requirePackage
};
