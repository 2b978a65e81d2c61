import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY, sandbox } from '../support/cli.ts';

const WITNESS = join(REPOSITORY, 'src/train/witness');
const TRAIN = 'from ascend_ci_witness.kept_failures import kept_failure; print("kept:", kept_failure())';

const watching = (folder: string) => ({
  ASCEND_CI_KEPT_EXIT_CODE: join(folder, 'code'),
  ASCEND_CI_WITNESS: '{}',
  ASCEND_CI_WITNESS_SOURCE: WITNESS,
  PYTHONPATH: WITNESS,
  PYTHONPYCACHEPREFIX: join(folder, 'byte-code'),
});

/** TRAIN prints what a training in its place would be told. */
async function run(text: string, { shell = 'bash', asLine = false, isWatched = true } = {}) {
  const box = sandbox();
  const script = text
    .replaceAll('FAILS', 'sh -c "exit 3"')
    .replaceAll('TRAIN', `python3 ${box.write('train.py', TRAIN)}`);
  const env = { ...watching(box.work), BASH_ENV: isWatched ? join(WITNESS, 'watch_shell.sh') : '' };
  const args = asLine ? ['-euo', 'pipefail', '-c', script] : ['-u', box.write('ci.sh', script)];
  const { code, stdout, stderr } = await box.run(shell, args, { env });
  return { code, stdout, stderr };
}

test.each([
  'FAILS || rc=$?',
  'FAILS || { echo failed; rc=1; }',
  'if ! FAILS | cat; then rc=$(( 0 + 1 )); fi',
  'one() { FAILS || rc+=(x); }; one',
  'rc=0; (FAILS) || ((++rc))',
  'set +e; FAILS; if [ $? -ne 0 ]; then rc=1; fi',
  'set +e; FAILS; code=$?; [ $code = 0 ] || rc=1',
])('the line `%s` keeps a failure', async (line) => {
  expect((await run(`${line}; TRAIN; exit $rc`, { asLine: true })).stdout).toContain('failed with exit code 3');
});

test.each([
  'rc=0\nFAILS || rc=1\nTRAIN\nexit $rc',
  'FAILS\nrc=$?\nTRAIN\n[ $rc = 0 ] || exit 1',
  'n=0\ntry() {\n  if ! FAILS; then\n    ((n++))\n  fi\n}\ntry\nTRAIN\nexit $((n > 0))',
  'rc=0\nFAILS || rc=1\nTRAIN\n[ $rc = 0 ]\n',
])('the script %j keeps a failure', async (script) => {
  expect((await run(script)).stdout).toContain('failed with exit code 3');
});

test.each([
  ['sh', 'cd /\nFAILS || rc=1\nTRAIN\nexit $rc'],
  ['sh', 'go() {\n  TRAIN\n}\nFAILS || rc=1\ngo\nexit $rc'],
  ['bash', 'trap true EXIT\nFAILS || rc=1\nTRAIN\nexit $rc'],
])('the %s script %j cannot be watched, and may keep a failure', async (shell, script) => {
  expect((await run(script, { shell })).stdout).toContain('may have kept a failure in $rc');
});

test.each([
  ['bash', 'FAILS\nrc=0\ntrue || rc=1\nTRAIN\nexit $rc'],
  ['bash', 'FAILS\nNNODES=1\nTRAIN\n[ $NNODES = 1 ] || exit 1'],
  ['bash', '[ -d /none ] || a=1\nTRAIN\n[ $a = 1 ] || exit 1'],
  ['bash', 'false || port=1\nTRAIN\n[ $port = 1 ] && echo one\ntrue'],
  ['bash', 'trap true EXIT\nTRAIN\nrc=$?\nexit $rc'],
  ['sh', 'if true; then\nTRAIN && rc=0 || rc=$?\nelse\nTRAIN && rc=0 || rc=$?\nfi\nexit $rc'],
  ['sh', 'true\nrc=$?\n[ $rc = 0 ] || exit $rc\nTRAIN\nrc=$?\nexit $rc'],
])('the %s script %j keeps none', async (shell, script) => {
  expect((await run(script, { shell })).stdout).toContain('kept: None');
});

test('a subshell of a watched line counts as watched', async () => {
  const line = 'rc=0; true || rc=1; { TRAIN; true; } | cat; exit $rc';
  expect((await run(line, { asLine: true })).stdout).toContain('kept: None');
});

test.each([
  'echo $_; true last; echo $_; FAILS | true; echo $? ${PIPESTATUS[*]}',
  'trap "echo cleaned; exit" EXIT',
  'g() { :; }; f() { trap "echo cleaned" return; g; echo used; }; f',
  'trap "echo next" DEBUG; f() { echo in; }; f',
  'set -e; readonly next=1 name=2 line=3 codes=4',
  'set -o pipefail -v',
  'exec 7>&1; BASH_XTRACEFD=7; set -x',
  'for ((i = 0; i < 2000; i++)); do :; done; trap -p; echo $-',
])('a script with `%s` does the same when it is watched', async (start) => {
  const script = `${start}\nFAILS || rc=1\necho end\nexit $rc`;
  expect(await run(script)).toEqual(await run(script, { isWatched: false }));
});

/** `train()` asks in the driver's own process, and TRAIN and FAILS are commands. */
async function drive(text: string) {
  const box = sandbox();
  const start = `import asyncio, multiprocessing, os, queue, subprocess as sp, sys, time
TRAIN, FAILS = "python3 ${box.write('train.py', TRAIN)}", "exit 3"
def train(): ${TRAIN}
def sh(command, **options): return sp.run(command, shell=True, **options)
`;
  const runner = 'import subprocess\ndef run(command): return subprocess.call(command, shell=True) == 0';
  const [library = ''] = ['nox', 'wandb'].map((name) => box.write(`site-packages/${name}.py`, runner));
  const env = { ...watching(box.work), PYTHONPATH: `${WITNESS}:${dirname(library)}` };
  const { stdout, stderr } = await box.run('python3', [box.write('driver.py', start + text)], { env });
  return stdout + stderr;
}

test.each([
  'sys.exit(max(sh(each).returncode for each in (FAILS, TRAIN)))',
  'codes = [os.system(each) for each in (FAILS, TRAIN)]',
  'try: sp.run(FAILS, shell=True, check=True)\nexcept Exception as error: kept = error\nsh(TRAIN)',
  'child = sp.Popen(FAILS, shell=True); child.wait(); train()',
  'child = sp.Popen(FAILS, shell=True); os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT); os.system(TRAIN)',
  'async def go(): return await (await asyncio.create_subprocess_shell(FAILS)).wait()\nasyncio.run(go()); sh(TRAIN)',
  'if __name__ == "__main__": child = multiprocessing.Process(target=sys.exit, args=[3]); child.start(); child.join(); sh(TRAIN)',
  'if __name__ == "__main__": multiprocessing.Pool(1).map(os.system, [FAILS, TRAIN])',
  'import nox; results = [nox.run(FAILS), nox.run(TRAIN)]',
])('the Python driver %j keeps the failure of a program', async (script) => {
  expect(await drive(script)).toContain('failed with exit code 3');
});

test.each([
  'failed = []\nfor case in (lambda: 1 / 0, train):\n  try: case()\n  except Exception as error: failed.append(error)\nsys.exit(len(failed))',
  'ok = 1 > 2\nsh(TRAIN, check=True)\nraise SystemExit(0 if ok else 1)',
  'def main():\n  ok = False\n  train()\n  if ok: return 0\n  return 1\nif __name__ == "__main__":\n  sys.exit(main())',
  'results = {"a": False}\nresults["b"] = train()\nbad = [k for k, v in results.items() if not v]\nassert not bad',
  'class Suite:\n  def run(self):\n    self.errors = 1\n    train()\n    if self.errors: raise RuntimeError\nSuite().run()',
  'rc = 2\nrc = train() or rc\nexit(rc)',
  'def main():\n  ok = False\n  train()\n  return ok\nsys.exit(0 if main() else 1)',
  'def check():\n  failed = ["a"]\n  sh(TRAIN)\n  return len(failed)\nchosen = check\nrc = chosen()\nsys.exit(rc)',
  'ok = False\nfor case in (train,):\n  if not case(): ok = False\nassert ok',
  'error = 1\nfor case in (train,):\n  try: case()\n  except Exception as each: error = each\nif error: sys.exit(1)',
])('the Python script %j keeps a failure in a variable', async (script) => {
  expect(await drive(script)).toMatch(/kept: As things stand, the script will fail at .*driver\.py:\d+/);
});

test.each([
  'sp.run(FAILS, shell=True); sp.call(FAILS, shell=True); os.system(FAILS); sh(TRAIN)',
  'commit = sp.getoutput("git rev-parse none"); found = sh("which none"); train()',
  'import wandb; known = wandb.run(FAILS); sh(TRAIN)',
  'server = sp.Popen(["sleep", "9"]); server.terminate(); server.wait(); sh(TRAIN)',
  'rc = 1\nrc = sh(TRAIN).returncode\nsys.exit(rc)',
  'failed = []\ntrain()\nif failed: sys.exit(1)',
  'ok = False\ntrain()\nok = True\nassert ok',
  'for step in range(2):\n  done = step == 1\n  if not done: train()\nassert step == 1 and done',
  'def fit():\n  loss = 2.0\n  train()\n  return loss\nfit()\nsys.exit(4)',
  'def main():\n  ok = True\n  train()\n  return ok\nsys.exit(0 if main() else 1)',
  'ok = False\nfor attempt in range(3):\n  if sh(TRAIN).returncode == 0:\n    ok = True\n    break\nassert ok',
  'saved = None\ntrain()\ntry: saved = os.getcwd()\nfinally: pass\nassert saved',
  'commit = sp.getoutput("git -C / rev-parse none"); version = sh("no-nvcc --version"); train()',
])('the Python script %j keeps none', async (script) => {
  expect(await drive(script)).toContain('kept: None');
});

test('looking ahead in a script runs none of its code, and changes none of its values', async () => {
  const script = `class Loud:
  @property
  def failed(self): print("read")
loud, items, waiting, rest = Loud(), [0], queue.Queue(), iter([0])
waiting.put(0)
train()
assert not loud.failed
assert not items.pop()
assert not waiting.get_nowait()
assert list(rest) == [0]`;
  expect(await drive(script)).toBe('kept: None\nread\n');
});

test('what another rank noted before it trained does not count', async () => {
  const script = `if sys.argv[1:]:
  steps = 0
  os.system("echo started")
  steps += len(sys.stdin.read()) + 1
  assert steps
else:
  rank = sp.Popen([sys.executable, sys.argv[0], "1"], stdin=sp.PIPE, stdout=sp.PIPE)
  rank.stdout.readline()
  train()`;
  expect(await drive(script)).toBe('kept: None\n');
});

test('looking ahead keeps no object alive, and leaves the script its own locals()', async () => {
  const script = `import weakref
def load():
  checkpoint = queue.Queue(); alive = weakref.ref(checkpoint)
  sh("true")
  del checkpoint
  print(alive())
def configure(rate):
  settings = locals()
  sh("true")
  print(settings["rate"])
load(); configure(3)`;
  expect(await drive(script)).toBe('None\n3\n');
});

test('os.system() still works while Python shuts down', async () => {
  const script = 'class Folder:\n  def __del__(self): os.system("echo removed")\nfolder = Folder()';
  expect(await drive(script)).toBe('removed\n');
});

test.each([
  ['echo FAILS | xargs -I{} TRAIN', 'xargs may have kept a failure'],
  [`perl -e 'system(@ARGV)' TRAIN`, 'perl may have kept a failure'],
  ["printf 'a:; TRAIN' | make -sk -f -", 'make may have kept a failure'],
  ["printf 'a:; TRAIN' | make -s -f -", 'kept: None'],
  ['timeout 60 TRAIN', 'kept: None'],
])('under `%s`, the training is told "%s"', async (line, answer) => {
  expect((await run(line, { asLine: true })).stdout).toContain(answer);
});
