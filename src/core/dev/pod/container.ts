import { once } from 'node:events';
import { PassThrough, Readable, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { V1Status } from '@kubernetes/client-node';
import { Exec } from '@kubernetes/client-node/dist/exec.js';
import { containerStatuses } from '../../cluster/containers.js';
import type { Cluster } from '../../cluster/writer.js';
import { WorkError } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import { ConnectionLost, cutWhenSilent, openSocket, paceInput } from './socket.js';

export interface ExecStreams {
  stdin?: Readable;
  /** Both are ended when the command is. */
  stdout: Writable;
  stderr: Writable;
  /** Closes the connection. That does not stop the process. */
  signal: AbortSignal;
}

/** Input whose length is known. */
export interface Payload {
  stream: Readable;
  bytes: number;
}

/** The container runtime could not start a command. */
export class ExecFailure extends WorkError {}

/** A running container of a development Pod. */
export class Container {
  constructor(
    readonly cluster: Cluster,
    readonly pod: KubeObject,
    readonly name: string,
  ) {}

  /** Differs for each restart of the container, and each new Pod. */
  get id(): string | undefined {
    return containerStatuses(this.pod).find(({ name }) => name === this.name)?.containerID;
  }

  /** Runs a program to its end, and gives its exit code. */
  async exec(command: string[], { stdin, stdout, stderr, signal }: ExecStreams): Promise<number> {
    const { namespace = '', name: pod = '' } = this.pod.metadata;
    let status: V1Status | undefined;
    const onStatus = (last: V1Status): void => {
      status = last;
    };
    try {
      const socket = await openSocket(this.cluster, {
        subresource: 'exec',
        signal,
        connect: (config, handler) => {
          const client = new Exec(config, handler);
          return client.exec(
            namespace,
            pod,
            this.name,
            command,
            stdout,
            stderr,
            stdin ?? null,
            false,
            onStatus,
          );
        },
      });
      cutWhenSilent(socket);
      if (stdin) paceInput(stdin, socket);
      // An error closes the socket too, and shows as a missing status.
      await once(socket, 'close').catch(() => {});
    } finally {
      stdin?.destroy();
      stdout.end();
      stderr.end();
    }
    signal.throwIfAborted();
    if (!status) throw new ConnectionLost('the stream ended before its command did');
    return this.#exitCodeOf(status);
  }

  /** Runs a short script of Keelson's own, and gives what it prints. `task` says what failed, as in "copy the files". */
  async shell(task: string, script: string, signal: AbortSignal, input?: Payload): Promise<string> {
    const stdout = new PassThrough();
    const stderr = new PassThrough();
    // Before Kubernetes 1.30, input cannot be ended without losing the exit code. So `head` ends it.
    const stdin = input?.stream.pipe(new PassThrough(), { end: false });
    const command = ['sh', '-c', input ? `head -c ${input.bytes} | { ${script}\n}` : script];
    const [code, output, errors] = await Promise.all([
      this.exec(command, { stdin, stdout, stderr, signal }).finally(() => input?.stream.destroy()),
      text(stdout),
      text(stderr),
    ]);
    if (code === 0) return output;
    const reason = errors.trim() || `the shell ended with ${code}`;
    throw new WorkError(`Cannot ${task} in the container "${this.name}": ${reason}`, { code: 'dev/script' });
  }

  /** As `shell`, for a script of any length. A command travels in the URL, where little fits. */
  longShell(task: string, script: string, signal: AbortSignal): Promise<string> {
    const bytes = Buffer.from(script);
    return this.shell(task, 'sh', signal, { stream: Readable.from(chunksOf(bytes)), bytes: bytes.length });
  }

  /** Keeps a stream open, and throws once the container has ended or the connection has broken. */
  async monitor(signal: AbortSignal): Promise<never> {
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    await this.exec(['sh', '-c', 'read -r _'], { stdin, stdout, stderr, signal });
    throw new ConnectionLost(`the container "${this.name}" has ended`);
  }

  #exitCodeOf({ status, reason, details, message }: V1Status): number {
    if (status === 'Success') return 0;
    const code = details?.causes?.find((cause) => cause.reason === 'ExitCode')?.message;
    if (reason === 'NonZeroExitCode' && code) return Number(code);
    throw new ExecFailure(`Cannot run a command in the container "${this.name}": ${message}`, {
      code: 'dev/exec',
    });
  }
}

const CHUNK_BYTES = 64 * 1024;

function* chunksOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
    yield bytes.subarray(start, start + CHUNK_BYTES);
}
