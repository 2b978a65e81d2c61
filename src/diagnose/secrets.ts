import { isSecretValue, isSecretVariable, maskCredentials, secretsIn } from '../system/text/mask.ts';

// The runner masks secrets in its own log, but not in a file that is uploaded.

const SHORTEST_SECRET = 6;

const KNOWN_TOKEN =
  /\b(?:gh[pousr]_|github_pat_|glpat-|hf_(?![a-z]+_)|pypi-Ag|sk-|xox[abp]-|AKIA)[\w-]{16,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+/g;
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]{0,8000}?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g;
const HEADER = /((?:authorization|cookie)["']?: ?["']?|\bbearer )[^\r\n"']{8,}/gi;
const ASSIGNMENT =
  /((?:(?<!(?:[be]os|pad|unk|sep|cls|mask)_)token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key(?:_id)?)["']?(?: ?[=:] ?)|--[\w-]{0,20}(?:token|password|api-key) )(?:"[^"\r\n]{4,}"|'[^'\r\n]{4,}'|[^\s"',;&]{4,})/gi;
/** As a launch script sets it. A value that begins with `$` is only a reference. */
const VARIABLE = /\b([A-Z][A-Z\d_]{0,80})=(["']?)([^\s"';&$][^\s"';&]*)/g;

/** Hides this environment's secrets, and whatever else has the look of one. */
export function maskSecrets(text: string): string {
  const known = Object.entries(process.env)
    .flatMap(([name, value = '']) => [...secretsIn(value), ...(isSecretVariable(name) ? value.split(/\r?\n/) : [])])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return maskCredentials(known.reduce((masked, secret) => masked.replaceAll(secret, '***'), text))
    .replace(PRIVATE_KEY, '***')
    .replace(KNOWN_TOKEN, '***')
    .replace(VARIABLE, (whole, name, quote, value) => (isSecretValue(name, value) ? `${name}=${quote}***` : whole))
    .replace(HEADER, '$1***')
    .replace(ASSIGNMENT, '$1***');
}
