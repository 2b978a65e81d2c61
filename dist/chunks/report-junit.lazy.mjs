import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  fieldsOf,
  shortened,
  textOf
} from "./report-untrusted.mjs";
import {
  legacyHookDecode
} from "./exodus-bytes.mjs";
import {
  XMLParser,
  XMLValidator
} from "./fast-xml-parser.mjs";
import {
  maskSecrets
} from "./core.mjs";
import "./cann+system-job.mjs";
import {
  MIB
} from "./system-store.mjs";
import "./bundler-runtime.mjs";

// src/report/junit.ts
import { readFileSync, statSync } from "node:fs";
var LARGEST_FILE = 64 * MIB;
var NOT_RUN = ["notrun", "disabled"];
function readJunit(path) {
  if (statSync(path).size > LARGEST_FILE) return "is larger than 64 MB";
  const results = parseJunit(legacyHookDecode(readFileSync(path)));
  if (typeof results === "string") return results;
  const safe = (text) => shortened(maskSecrets(text), 300);
  const failed = results.failed.map(({ name, message }) => ({ name: safe(name), message: safe(message) }));
  return { ...results, failed };
}
function parseJunit(xml) {
  const validity = XMLValidator.validate(xml.trimStart());
  if (validity !== true) return `is not whole XML (line ${validity.err.line}: ${textOf(validity.err.msg)})`;
  if (/<!ENTITY/.test(xml.slice(0, xml.indexOf("<testsuite"))))
    return "defines XML entities, which no test runner does";
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    // Entities are decoded in the few texts that are shown.
    processEntities: false,
    parseTagValue: false,
    alwaysCreateTextNode: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute
  });
  const document = parser.parse(xml);
  if (!("testsuites" in document || "testsuite" in document)) return "has no testsuite";
  const suites = suitesIn(document);
  const cases = suites.flatMap((suite) => children(suite, "testcase"));
  const failed = [...cases, ...suites].flatMap((test) => {
    const [problem] = [...children(test, "failure"), ...children(test, "error")];
    const name = [test["@classname"], test["@name"]].map(shown).filter(Boolean).join("::");
    return problem ? [{ name, message: shown(problem["@message"] || problem["#text"]) }] : [];
  });
  const others = cases.filter((test) => !test.failure && !test.error);
  const skipped = others.filter((test) => test.skipped || NOT_RUN.includes(textOf(test["@status"]))).length;
  return { passed: others.length - skipped, skipped, failed };
}
function suitesIn(element) {
  const suites = [...children(element, "testsuites"), ...children(element, "testsuite")];
  return suites.flatMap((suite) => [suite, ...suitesIn(suite)]);
}
function children(element, name) {
  const found = element[name];
  return Array.isArray(found) ? found.map(fieldsOf) : [];
}
function shown(text) {
  const escaped = textOf(text, 1e3).replaceAll("<", "&lt;");
  return textOf(new XMLParser({ htmlEntities: true, parseTagValue: false }).parse(`<a>${escaped}</a>`).a, 1e3);
}
export {
  parseJunit,
  readJunit
};
