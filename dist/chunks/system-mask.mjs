import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/mask.ts
var USER_INFO = /(:\/\/)[^\s/?#]{1,2048}@/g;
var SECRET_PARAMETER = /([?&](?:[\w-]{0,40}(?:token|signature|secret|password|credential)|sig|api[_-]?key|access_?key_?id)=)[^\s&#"'<>]+/gi;
function maskCredentials(text) {
  if (!text.includes("://")) return text;
  return text.replace(USER_INFO, "$1***@").replace(SECRET_PARAMETER, "$1***");
}
function maskedJson(value, indent) {
  return JSON.stringify(value, (_key, item) => typeof item === "string" ? maskCredentials(item) : item, indent);
}
function secretsIn(text) {
  return [...text.matchAll(USER_INFO)].map(([match]) => match.slice("://".length, -1)).map((userInfo) => userInfo.slice(userInfo.indexOf(":") + 1)).filter((secret) => secret.length >= 4);
}

export {
  maskCredentials,
  maskedJson,
  secretsIn
};
