import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  isSecretValue,
  isSecretVariable,
  maskCredentials,
  secretsIn
} from "./cann.mjs";

// src/diagnose/secrets.ts
var SHORTEST_SECRET = 6;
var KNOWN_TOKEN = /\b(?:gh[pousr]_|github_pat_|glpat-|hf_(?![a-z]+_)|pypi-Ag|sk-|xox[abp]-|AKIA)[\w-]{16,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+/g;
var PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]{0,8000}?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g;
var HEADER = /((?:authorization|cookie)["']?: ?["']?|\bbearer )[^\r\n"']{8,}/gi;
var ASSIGNMENT = /((?:(?<!(?:[be]os|pad|unk|sep|cls|mask)_)token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key(?:_id)?)["']?(?: ?[=:] ?)|--[\w-]{0,20}(?:token|password|api-key) )(?:"[^"\r\n]{4,}"|'[^'\r\n]{4,}'|[^\s"',;&]{4,})/gi;
var VARIABLE = /\b([A-Z][A-Z\d_]{0,80})=(["']?)([^\s"';&$][^\s"';&]*)/g;
function maskSecrets(text) {
  const known = Object.entries(process.env).flatMap(([name, value = ""]) => [...secretsIn(value), ...isSecretVariable(name) ? value.split(/\r?\n/) : []]).filter((secret) => secret.length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  return maskCredentials(known.reduce((masked, secret) => masked.replaceAll(secret, "***"), text)).replace(PRIVATE_KEY, "***").replace(KNOWN_TOKEN, "***").replace(VARIABLE, (whole, name, quote, value) => isSecretValue(name, value) ? `${name}=${quote}***` : whole).replace(HEADER, "$1***").replace(ASSIGNMENT, "$1***");
}

export {
  maskSecrets
};
