import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { release } from 'node:os';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import type { CallName } from '../../app/bridge.ts';
import { Failure } from '../../app/failure.ts';
import type { Places } from '../disk/places.ts';

const MAX_BYTES = 1_000_000;

/**
 * Describes an error by its name, code and stack. The message is left out, because it may quote a key, a command or the
 * user's text.
 */
export function describeError(error: unknown): string {
  if (error instanceof Failure) return `${error.code} ${error.key}`;
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const { name, code, syscall, message, stack = '' } = error as NodeJS.ErrnoException;
  const frames = stack.includes(message)
    ? stack.slice(stack.indexOf(message) + message.length).match(/^ +at .*/gm)
    : null;
  return [[name, code, syscall].filter(Boolean).join(' '), ...(frames ?? [])].join('\n');
}

/** The log file. It records which errors happened and where, but no user data, and it is never uploaded. */
export class LogFile {
  constructor(
    readonly path: string,
    private readonly home: string,
  ) {
    mkdirSync(dirname(path), { recursive: true });
  }

  write(line: string): void {
    try {
      if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES)
        renameSync(this.path, `${this.path}.old`);
      appendFileSync(this.path, `${new Date().toISOString()} ${line.replaceAll(this.home, '~')}\n`);
    } catch {
      // The disk is most likely full, and there is nowhere else to report that.
    }
  }

  tail(lines: number): string {
    return readFileSync(this.path, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(-lines).join('\n');
  }
}

export const versions = (): string =>
  `Banyan ${app.getVersion()}, Electron ${process.versions.electron}, ${process.platform} ${release()} ${process.arch}`;

/**
 * Opens the log file, and from then on records every printed or uncaught error in main, and every Electron process that
 * dies.
 */
export function startLog({ data, home }: Places): LogFile {
  const log = new LogFile(join(data, 'logs', 'banyan.log'), home);
  log.write(`start: ${versions()}`);
  const print = console.error;
  console.error = (...parts: unknown[]): void => {
    for (const part of parts) if (part instanceof Error) log.write(`error: ${describeError(part)}`);
    print(...parts);
  };
  process.on('unhandledRejection', (reason) => console.error(reason));
  process.on('uncaughtExceptionMonitor', (error) => log.write(`uncaught: ${describeError(error)}`));
  app.on('render-process-gone', (_event, _contents, { reason, exitCode }) =>
    log.write(`window: ${reason} ${exitCode}`),
  );
  app.on('child-process-gone', (_event, { type, reason, exitCode }) => log.write(`${type}: ${reason} ${exitCode}`));
  return log;
}

/** Logs a failed bridge call, with its name and the failure's message key. */
export function logFailedCall(log: LogFile, name: CallName, error: unknown): void {
  log.write(`${name}: ${describeError(error).split('\n', 1)}`);
}
