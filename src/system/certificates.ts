import { join } from 'node:path';
import { isFolder, listFolder, readTextIfPresent, splitPathList } from './files.ts';

/** Where Debian and the Red Hat family keep the authorities that the operator trusts. */
export const SYSTEM_CERTIFICATES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'];

/** Each names a file or a folder. pip obeys the first that is set. */
const PIP_VARIABLES = ['REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'SSL_CERT_FILE'];

/** The file or folder that pip trusts instead of its own list, when its `cert` is not set. */
export function certificatesForPip(): string | undefined {
  return PIP_VARIABLES.map((name) => process.env[name]).find(Boolean);
}

/** The text of every authority that the operator has added, for any of the usual tools or in `more`. */
export function addedCertificates(more?: string): string[] {
  const named = [...PIP_VARIABLES, 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS'].flatMap((name) =>
    splitPathList(process.env[name]),
  );
  const files = [...named, ...splitPathList(more), ...SYSTEM_CERTIFICATES].flatMap((path) =>
    isFolder(path) ? listFolder(path).map((name) => join(path, name)) : path,
  );
  return [...new Set(files.flatMap((file) => readTextIfPresent(file) ?? []))];
}
