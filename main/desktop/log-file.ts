import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '../../app/failure.ts';

const MAX_BYTES = 1_000_000;

/** An error without its message, which may quote a key, a command or what someone wrote. */
export function traceOf(error: unknown): string {
  if (error instanceof Failure) return `${error.code} ${error.key}`;
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const { name, code, syscall, message, stack = '' } = error as NodeJS.ErrnoException;
  const frames = stack.includes(message)
    ? stack.slice(stack.indexOf(message) + message.length).match(/^ +at .*/gm)
    : null;
  return [[name, code, syscall].filter(Boolean).join(' '), ...(frames ?? [])].join('\n');
}

/** What went wrong and where, and never with what. It stays on this computer. */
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
      // A full disk, most likely, and there is nowhere left to say so.
    }
  }

  tail(lines: number): string {
    return readFileSync(this.path, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(-lines).join('\n');
  }
}
