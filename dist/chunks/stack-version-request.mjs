import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/stack/version-request.ts
function tidy(text) {
  return text.normalize("NFKC").replaceAll("\u3002", ".").replaceAll("\u2265", ">=").replaceAll("\u2264", "<=").replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[\u200b-\u200d\ufeff]/g, "").trim().replace(/^["'“‘](.*)["'”’]$/, "$1").trim().toLowerCase();
}
function latestRequest(text) {
  return { text, isLatest: true, matches: () => true };
}
function narrowLatest(request, newest) {
  if (!request.isLatest || newest === void 0) return request;
  return { text: request.text, exact: newest, matches: (version) => version === newest };
}

export {
  tidy,
  latestRequest,
  narrowLatest
};
