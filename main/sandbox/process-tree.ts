import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import type { Variables } from './environment.ts';
import type { Launch } from './launch.ts';

/** A launcher's command, with all of the command's descendants. */
export interface ProcessTree {
  /** Resolves to the command's exit code, once every process has ended and all output has been delivered. */
  readonly ended: Promise<number>;
  /** Asks the processes to exit, and kills those that are still alive after a short grace period. */
  stop(): void;
}

/** A process tree whose stdin and stdout are pipes to main. */
export interface PipedTree extends ProcessTree {
  readonly input: Writable;
  readonly output: Readable;
  /** The last part of the tree's stderr. If the sandbox did not start, this says why. */
  stderr(): string;
}

const MAX_STDERR_LENGTH = 2000;

/** Starts `argv` in the sandbox that `launch` describes. */
export function startPiped(launch: Launch, argv: readonly string[], variables: Variables): PipedTree {
  const { program, args, env, stop } = launch.invocation(argv, variables);
  const child = spawn(program, args, { cwd: '/', env, windowsHide: true });
  let stderr = '';
  const appendStderr = (text: string): void => {
    stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
  };
  child.stderr.setEncoding('utf8').on('data', appendStderr);
  child.on('error', (error) => appendStderr(error.message));
  // A write fails if the tree has just died. `ended` reports that, so the error can be ignored.
  child.stdin.on('error', () => undefined);
  return {
    input: child.stdin,
    output: child.stdout,
    stderr: () => stderr.trim(),
    ended: new Promise((resolve) => child.on('close', (code) => resolve(code ?? -1))),
    stop: () => stop(child),
  };
}

/**
 * Starts the tool host or a worker in a sandbox, on Electron as plain Node, with none of the user's environment.
 * If the backend forbids Node's pipes, the script has to start programs through the launcher in `BANYAN_LAUNCHER`.
 */
export function startScript(launch: Launch, script: string): PipedTree {
  const { LD_LIBRARY_PATH } = process.env;
  return startPiped(launch, [process.execPath, script], {
    ELECTRON_RUN_AS_NODE: '1',
    ...(launch.forbidsNamedPipes && { BANYAN_LAUNCHER: launch.launcher }),
    ...(LD_LIBRARY_PATH && { LD_LIBRARY_PATH }),
  });
}
