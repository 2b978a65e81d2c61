import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  require_range,
  require_semver
} from "./semver-classes-range.mjs";
import {
  latestRequest,
  tidy
} from "./stack-version-request.mjs";
import {
  BadInput
} from "./system-failure.mjs";
import {
  __toESM
} from "./runtime.mjs";

// src/stack/cann-version.ts
var import_range = __toESM(require_range(), 1);
var import_semver = __toESM(require_semver(), 1);
var NAME = /^(?:ascend[- ]?)?cann[\s:_-]*/;
var VERSION = /v?(\d{1,3})\.(\d{1,3})(?:(?:\.0)?[.\-_]?rc\.?(\d{1,2})|\.(\d{1,3}))(?:\.(\d{1,2}))?(?:[.\-_]?(alpha|beta|a|b)[.\-_]?(\d{1,4}))?(?:~weekly[\d.]*|_\d{8,})?/;
var WHOLE_VERSION = new RegExp(`^${VERSION.source}$`);
var EVERY_VERSION = new RegExp(VERSION.source, "g");
function parse(text) {
  const match = WHOLE_VERSION.exec(tidy(text).replace(NAME, ""));
  if (!match) return void 0;
  const [major, minor, rc, patch, hotfix = 0, , build] = match.slice(1).map((part) => part ? Number(part) : void 0);
  const stage = match[6] && (match[6].startsWith("a") ? "alpha" : "beta");
  const release = `${major}.${minor}.${rc === void 0 ? patch : `RC${rc}`}${hotfix ? `.${hotfix}` : ""}`;
  const position = (rc ?? 100 + Number(patch)) * 100 + hotfix;
  const key = new import_semver.default(`${major}.${minor}.${position}${stage ? `-${stage}.${build}` : ""}`);
  if (stage === "alpha") return { name: `${release}.alpha${String(build).padStart(3, "0")}`, key };
  if (stage) return { name: key.compare("8.5.0") < 0 ? `${release}.beta${build}` : `${release}-beta.${build}`, key };
  return { name: release, key };
}
var keys = /* @__PURE__ */ new Map();
function keyOf(version) {
  const key = keys.get(version) ?? parse(version)?.key ?? new import_semver.default("0.0.0");
  keys.set(version, key);
  return key;
}
function parseCannVersion(text) {
  return parse(text)?.name;
}
function parseCannEntry(text) {
  return parseCannVersion(text) ?? /^(\d+\.\d+)(\.[x*])?$/.exec(tidy(text).replace(NAME, ""))?.[1]?.concat(".x");
}
function compareCann(a, b) {
  return keyOf(a).compare(keyOf(b));
}
function isCannPreview(version) {
  return keyOf(version).prerelease.length > 0;
}
function cannSeries(version) {
  return version.split(".", 2).join(".");
}
function parseCannRequest(text) {
  const written = tidy(text).replace(NAME, "");
  if (written === "latest") return latestRequest(text);
  const exact = parseCannVersion(written.replace(/^==?\s*/, ""));
  if (exact) return { text, exact, matches: (version) => compareCann(version, exact) === 0 };
  const range = rangeOf(written);
  if (range) return { text, matches: (version) => range.test(keyOf(version)) };
  throw new BadInput(
    `cann-version "${text}" is not a CANN version.`,
    "Write a version (9.1.0, 8.3.RC2, 9.0.0-beta.2), a series (8.5.x), a range (>=8.5) or latest."
  );
}
function rangeOf(written) {
  if (!/[\d*]/.test(written)) return void 0;
  const semantic = written.replace(EVERY_VERSION, (version) => keyOf(version).version).replace(/~=\s*(\d+\.\d+)(?![.\d])/g, "^$1").replace(/([~=])=/g, "$1").replace(/,(?=\s*[<>=~^])/g, " ");
  try {
    return new import_range.default(semantic, { includePrerelease: true });
  } catch {
    return void 0;
  }
}

export {
  parseCannVersion,
  parseCannEntry,
  compareCann,
  isCannPreview,
  cannSeries,
  parseCannRequest
};
