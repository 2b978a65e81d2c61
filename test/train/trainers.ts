import { cpSync } from 'node:fs';
import { expect } from 'vitest';
import { readJson, type Sandbox } from '../support/cli.ts';
import type { Venv } from '../support/python.ts';
import { GATE_SCRIPTS } from './support.ts';

export const DEEPSPEED = ['deepspeed==0.20.4', 'ninja'];

/** Runs `smoke-test` in a folder that holds the scripts and, if asked, the tiny model. */
export async function gateOn(box: Sandbox, venv: Venv, { withModel = false } = {}) {
  Object.assign(box.env, {
    DS_ACCELERATOR: 'cpu',
    GLOO_SOCKET_IFNAME: 'lo',
    HF_HUB_OFFLINE: '1',
    HF_HUB_DISABLE_TELEMETRY: '1',
  });
  cpSync(GATE_SCRIPTS, box.work, { recursive: true });
  if (withModel) expect(await box.run(venv.python, ['make_tiny.py'])).toMatchObject({ code: 0 });
  return (command: string, ...args: string[]) =>
    box.cli(['smoke-test', '--device', 'cpu', '--venv', venv.folder, '--command', command, ...args]);
}

export const deepSpeedCommand = (words: string) =>
  `deepspeed --num_gpus 1 --master_port $MASTER_PORT ds_train.py ${words}`;

/** The trace must hold the losses that ds_train.py printed. */
export function expectPrintedLosses(trace: string, log: string) {
  const printed = [...log.matchAll(/forward \d+ loss ([\d.]+)/g)];
  expect(readJson(trace).steps).toMatchObject(printed.map(([, loss]) => ({ loss: expect.closeTo(Number(loss), 3) })));
}
