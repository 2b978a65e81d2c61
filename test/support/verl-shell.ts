// Makes a `verlHost` that lasts, for work by hand. Usage: npx tsx test/support/verl-shell.ts [VERL_VERSION]
import { Sandbox } from './cli.ts';
import { LOOPBACK_ONLY } from './namespaces.ts';
import { type VerlRelease, verlHost } from './verl-host.ts';

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const box = new Sandbox();
const { venv, model, wheels, network } = await verlHost({ box, verl: process.argv[2] as VerlRelease | undefined });
network.close();

const own = { ...box.env, ...network.env, VENV: venv.folder, MODEL: model, WHEELS: wheels };
const changed = Object.entries(own).filter(([name, value]) => value !== process.env[name] || /^ASCEND_CI_/.test(name));
const exports = changed.map(([name, value]) => `export ${name}=${quoted(value ?? '')}`);
const online = box.write('online', ['#!/bin/bash', ...exports, `cd ${quoted(box.work)}`, 'exec "$@"', ''].join('\n'));
const isolated = [...LOOPBACK_ONLY, online, 'env', 'UV_OFFLINE=1'].map(quoted).join(' ');
const offline = box.write('offline', `#!/bin/bash\nexec ${isolated} "$@"\n`);

console.log(`${online} COMMAND...    runs an install on the host
${offline} COMMAND...   runs Ray, vLLM or verl on it, with no network but loopback
The venv is ${venv.folder}, and the model ${model}.
Delete ${box.root} when you are done.`);
