import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

export interface JobListener {
  output(text: string): void;
  exited(exitCode: number, background: boolean): void;
  /** Nothing is left of it. */
  ended(): void;
}

/** Waits for a directory and a command, each ended by NUL. Neither is ever spliced into shell text. */
const WAITING_SHELL = [
  `IFS= read -r -d '' banyan_dir && IFS= read -r -d '' banyan_command || exit`,
  'exec </dev/null',
  'cd -- "$banyan_dir" || exit 126',
  'eval "unset banyan_dir banyan_command OLDPWD; $banyan_command"',
].join('; ');

/** A control character, so that an output is held back only in the rare case that it contains one. */
const MARK_START = '\x1f';
const MAX_REPORT_LENGTH = 40;

/** A shell that is started ahead of its command, under a supervisor of its own that knows its whole tree. */
export class Job {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly report: RegExp;
  private listener: JobListener | undefined;
  private hasExited = false;
  private held = '';

  constructor(launcher: string, variables: Readonly<Record<string, string>>) {
    const mark = MARK_START + Math.random().toString(36).slice(2);
    this.report = new RegExp(`${mark} (\\d+) ([01])\\n`);
    // Without --norc, bash takes a socket on its input for a remote login, and reads ~/.bashrc.
    const args = ['--parent', String(process.pid), '--job', mark, '--', 'bash', '--norc', '-c', WAITING_SHELL];
    this.child = spawn(launcher, args, { cwd: '/', env: variables, stdio: ['pipe', 'pipe', 'ignore'] });
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => this.receive(text));
    // A shell that died before reading its command. That is reported on close.
    this.child.stdin.on('error', () => undefined);
    this.child.on('error', (error) => this.receive(`${error.message}\n`));
    this.child.on('close', (code) => this.closed(code));
  }

  get isWaiting(): boolean {
    return !this.hasExited && !this.listener && this.held === '' && this.child.exitCode === null;
  }

  run(command: string, cwd: string, listener: JobListener): void {
    this.listener = listener;
    this.child.stdin.write(`${cwd}\0${command}\0`);
  }

  stop(): void {
    this.child.kill('SIGTERM');
  }

  private receive(chunk: string): void {
    if (this.hasExited) {
      this.listener?.output(chunk);
      return;
    }
    const text = this.held + chunk;
    const report = this.report.exec(text);
    const lastMark = text.indexOf(MARK_START, text.length - MAX_REPORT_LENGTH);
    const end = report?.index ?? (this.listener ? (lastMark < 0 ? text.length : lastMark) : 0);
    this.held = text.slice(end);
    if (end > 0) this.listener?.output(text.slice(0, end));
    if (!report) return;
    this.hasExited = true;
    this.listener?.exited(Number(report[1]), report[2] === '1');
    this.receive(text.slice(end + report[0].length));
  }

  private closed(code: number | null): void {
    // Its supervisor was killed, so nothing knows this job's processes any more. They end with the sandbox.
    if (code === null) throw new Error(`banyan-launch: ${this.child.signalCode}`);
    if (!this.hasExited) this.listener?.exited(code, false);
    this.hasExited = true;
    this.listener?.ended();
  }
}
