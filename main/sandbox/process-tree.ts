import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import type { Variables } from './environment.ts';
import type { Launch } from './launch.ts';

/** Everything that came from one launch. */
export interface ProcessTree {
  /** The command's exit code, once all of it has ended and its output has been delivered. */
  readonly ended: Promise<number>;
  /** Asks politely, then kills. */
  stop(): void;
}

export interface PipedTree extends ProcessTree {
  readonly input: Writable;
  readonly output: Readable;
  /** The end of its error output, which says why if the sandbox did not start. */
  complaint(): string;
}

const COMPLAINT_LENGTH = 2000;

export function startPiped(launch: Launch, argv: readonly string[], variables: Variables): PipedTree {
  const { program, args, env, stop } = launch.invocation(argv, variables);
  const child = spawn(program, args, { cwd: '/', env, windowsHide: true });
  let complaint = '';
  const complain = (text: string): void => {
    complaint = (complaint + text).slice(-COMPLAINT_LENGTH);
  };
  child.stderr.setEncoding('utf8').on('data', complain);
  child.on('error', (error) => complain(error.message));
  // A write to a tree that has just died. Its end is reported through `ended`.
  child.stdin.on('error', () => undefined);
  return {
    input: child.stdin,
    output: child.stdout,
    complaint: () => complaint.trim(),
    ended: new Promise((resolve) => child.on('close', (code) => resolve(code ?? -1))),
    stop: () => stop(child),
  };
}

/**
 * Runs one of Banyan's own scripts on Electron as plain Node, with none of the user's variables. Where it cannot start
 * programs by itself, `BANYAN_LAUNCHER` names the launcher that can.
 */
export function startScript(launch: Launch, script: string): PipedTree {
  const { LD_LIBRARY_PATH } = process.env;
  return startPiped(launch, [process.execPath, script], {
    ELECTRON_RUN_AS_NODE: '1',
    ...(launch.forbidsNamedPipes && { BANYAN_LAUNCHER: launch.launcher }),
    ...(LD_LIBRARY_PATH && { LD_LIBRARY_PATH }),
  });
}
