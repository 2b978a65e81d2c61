import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { maskSecrets } from '../diagnose/secrets.ts';
import { MIB } from '../system/text/units.ts';
import { type Fields, fieldsOf, shortened, textOf } from './untrusted.ts';

export interface TestResults {
  readonly passed: number;
  readonly skipped: number;
  readonly failed: readonly { readonly name: string; readonly message: string }[];
}

const LARGEST_FILE = 64 * MIB;
/** How GoogleTest and CTest mark a test that they did not start. */
const NOT_RUN = ['notrun', 'disabled'];

/** The results in a JUnit file, or why it cannot be read. */
export function readJunit(path: string): TestResults | string {
  if (statSync(path).size > LARGEST_FILE) return 'is larger than 64 MB';
  const results = parseJunit(legacyHookDecode(readFileSync(path)));
  if (typeof results === 'string') return results;
  // These texts go into the record, and from there into a report and an issue.
  const safe = (text: string) => shortened(maskSecrets(text), 300);
  const failed = results.failed.map(({ name, message }) => ({ name: safe(name), message: safe(message) }));
  return { ...results, failed };
}

export function parseJunit(xml: string): TestResults | string {
  const validity = XMLValidator.validate(xml.trimStart());
  if (validity !== true) return `is not whole XML (line ${validity.err.line}: ${textOf(validity.err.msg)})`;
  if (/<!ENTITY/.test(xml.slice(0, xml.indexOf('<testsuite'))))
    return 'defines XML entities, which no test runner does';
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    // Entities are decoded in the few texts that are shown.
    processEntities: false,
    parseTagValue: false,
    alwaysCreateTextNode: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  const document: Fields = parser.parse(xml);
  if (!('testsuites' in document || 'testsuite' in document)) return 'has no testsuite';
  const suites = suitesIn(document);
  const cases = suites.flatMap((suite) => children(suite, 'testcase'));
  // A suite whose set-up broke may hold the error itself.
  const failed = [...cases, ...suites].flatMap((test) => {
    const [problem] = [...children(test, 'failure'), ...children(test, 'error')];
    const name = [test['@classname'], test['@name']].map(shown).filter(Boolean).join('::');
    return problem ? [{ name, message: shown(problem['@message'] || problem['#text']) }] : [];
  });
  const others = cases.filter((test) => !test.failure && !test.error);
  const skipped = others.filter((test) => test.skipped || NOT_RUN.includes(textOf(test['@status']))).length;
  return { passed: others.length - skipped, skipped, failed };
}

function suitesIn(element: Fields): Fields[] {
  const suites = [...children(element, 'testsuites'), ...children(element, 'testsuite')];
  return suites.flatMap((suite) => [suite, ...suitesIn(suite)]);
}

function children(element: Fields, name: string): Fields[] {
  const found = element[name];
  return Array.isArray(found) ? found.map(fieldsOf) : [];
}

function shown(text: unknown): string {
  const escaped = textOf(text, 1000).replaceAll('<', '&lt;');
  return textOf(new XMLParser({ htmlEntities: true, parseTagValue: false }).parse(`<a>${escaped}</a>`).a, 1000);
}
