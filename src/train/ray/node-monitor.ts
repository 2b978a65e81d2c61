import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { payloadPath } from '../../system/bundle.ts';
import { Failure } from '../../system/failure.ts';
import { readJsonIfPresent, writeAtomically } from '../../system/files.ts';
import type { EnvironmentChanges } from '../../system/process/child-environment.ts';
import { lostNode } from '../nodes/cluster.ts';
import type { StepRequest, StepSession } from '../recipe.ts';
import type { Proof } from '../witness/proof.ts';
import { Daemon, pollUntil } from './daemon.ts';

export interface MonitorRequest {
  /** The cluster's `host:port`, or `auto`. */
  readonly address: string;
  readonly nodes: number;
  readonly devicesPerNode: number;
  /** These folders of the step's own go into `destination` on every node. */
  readonly parts: readonly string[];
  readonly destination: string;
  /** Paths that every node must have already. */
  readonly needed: readonly string[];
  /** The lines of the job's output that hold one of these texts are brought back. */
  readonly markers: readonly string[];
  /** Ray job ids to use up before the trainer gets its own. */
  readonly skippedJobIds: number;
}

/** As node_monitor.py writes it. Each field appears when it is known. */
interface MonitorStatus {
  readonly address?: string;
  /** The NPUs of each live node. */
  readonly devices?: readonly number[];
  readonly nodes?: readonly { host: string; address: string; missing: readonly string[] }[];
  readonly collected?: readonly { proofs: readonly Proof[]; lines: readonly string[] }[];
  /** An index into `nodes`. */
  readonly lost?: number;
}

/** Our own small Ray job beside the trainer's: it waits for the nodes, supplies them, and watches them. */
export class NodeMonitor {
  private readonly daemon: Daemon;
  private readonly statusFile: string;
  private readonly finishFile: string;
  private isStopped = false;

  constructor(
    { job, python, folder }: StepRequest,
    private readonly session: StepSession,
    env: EnvironmentChanges,
    private readonly asked: MonitorRequest,
  ) {
    this.statusFile = join(folder, 'monitor-status.json');
    this.finishFile = join(folder, 'monitor-finish');
    const requestFile = join(folder, 'monitor.json');
    const { statusFile, finishFile } = this;
    writeFileSync(requestFile, JSON.stringify({ ...asked, source: folder, statusFile, finishFile }));
    const args = [payloadPath('train/ray/node_monitor.py'), requestFile];
    this.daemon = new Daemon(
      job,
      { label: `The connection to Ray at ${asked.address}`, program: python.executable, args, env, cwd: folder },
      {
        fix: 'Check that the cluster is up, that this machine is one of its nodes, and that both have the same Ray and Python.',
      },
    );
  }

  /** Waits until the cluster has the nodes and NPUs asked for, and each has the files. Returns its address. */
  async copyFiles(): Promise<string> {
    const supplied = this.until(({ nodes }) => nodes !== undefined).catch((error) => {
      throw error instanceof Failure && error.details.cause === 'timeout' ? this.incompleteCluster() : error;
    });
    const { address = this.asked.address, nodes = [] } = await this.daemon.whileAlive(supplied);
    const lacking = nodes.find(({ missing }) => missing.length > 0);
    if (lacking === undefined) return address;
    throw new Failure(`The Ray node ${lacking.host} (${lacking.address}) has no ${lacking.missing.join(' and no ')}.`, {
      cause: 'file-missing-on-node',
      fix: 'Ray may place any part of the job on any node, so each needs the model and your data under the same paths.',
    });
  }

  /** Passes proofs on to the witness's judge while `training` runs, and returns the marked lines. */
  async follow(training: Promise<void>): Promise<string[]> {
    const isLost = (status: MonitorStatus) => this.copyProofs(status).lost !== undefined;
    try {
      await this.daemon.whileAlive(Promise.race([training, this.until(isLost)]));
    } catch (error) {
      if (!this.session.signal.aborted) await this.finish().catch(() => {});
      throw this.lossOfNode() ?? error;
    }
    await this.finish();
    const loss = this.lossOfNode();
    if (loss) throw loss;
    return this.status().collected?.flatMap(({ lines }) => lines) ?? [];
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.daemon.stop();
  }

  private async finish(): Promise<void> {
    writeFileSync(this.finishFile, '');
    await Promise.race([this.daemon.finish(), this.until(() => false)]);
    this.copyProofs(this.status());
  }

  private status(): MonitorStatus {
    return readJsonIfPresent<MonitorStatus>(this.statusFile) ?? {};
  }

  private async until(condition: (status: MonitorStatus) => boolean): Promise<MonitorStatus> {
    await pollUntil(() => this.isStopped || condition(this.status()), this.session.signal);
    return this.status();
  }

  private copyProofs(status: MonitorStatus): MonitorStatus {
    // On our only node, the witness has written them there itself.
    if (dirname(this.session.proofFolder) === this.asked.destination) return status;
    for (const [node, { proofs }] of (status.collected ?? []).entries()) {
      for (const proof of proofs) {
        writeAtomically(
          join(this.session.proofFolder, `${node}-${proof.pid}.json`),
          JSON.stringify({ ...proof, node }),
        );
      }
    }
    return status;
  }

  private lossOfNode(): Failure | undefined {
    const { lost, nodes } = this.status();
    const node = lost === undefined ? undefined : nodes?.[lost];
    return node && lostNode(`The Ray node ${node.host} (${node.address})`, 'Ray reports it dead');
  }

  private incompleteCluster(): Failure {
    const { address, nodes, devicesPerNode } = this.asked;
    const { devices } = this.status();
    const found = devices === undefined ? 'It never answered' : `The NPUs on its nodes are: ${devices.join(', ')}`;
    return new Failure(
      `Ray at ${address} did not have ${nodes} node(s) with ${devicesPerNode} NPU(s) each in time. ${found}.`,
      {
        cause: 'node-missing',
        fix: `Check nodes and device-count, that all ports are open between the nodes, and that a cluster of your own declares its cards: ray start --resources '{"NPU": ${devicesPerNode}}'.`,
      },
    );
  }
}
