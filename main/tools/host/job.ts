import { commandArguments, type Supervision, supervisionBy } from '../../sandbox/launcher.ts';
import type { Channel, OpenChannel } from './channel.ts';

export interface JobListener {
  output(text: string): void;
  exited(exitCode: number, background: boolean): void;
  /** Nothing is left of it. */
  ended(): void;
}

/** A job that `mayRunAgain` must read its own input to the last byte, since the input is not closed. */
export type StartJob = (argv: readonly string[], mayRunAgain?: boolean) => Job;

/** A control character, so that an output is held back only in the rare case that it contains one. */
const MARK_START = '\x1f';
const MAX_REPORT_LENGTH = 40;

/** A program under a supervisor of its own, which knows its whole tree. It may be started before it is given work. */
export class Job {
  private readonly channel: Channel;
  private readonly supervision: Supervision;
  private readonly report: RegExp;
  private listener: JobListener | undefined;
  private hasExited = false;
  private held = '';

  constructor(
    launcher: string,
    argv: readonly string[],
    variables: NodeJS.ProcessEnv,
    open: OpenChannel,
    private mayRunAgain = false,
  ) {
    const mark = MARK_START + Math.random().toString(36).slice(2);
    this.report = new RegExp(`${mark} (\\d+) ([01])\\n`);
    this.supervision = supervisionBy(launcher);
    this.channel = open(
      launcher,
      [
        ...this.supervision.args,
        ...(mayRunAgain ? ['--again'] : []),
        '--job',
        mark,
        ...commandArguments(launcher, argv),
      ],
      variables,
    );
    const { child, input, output } = this.channel;
    output.setEncoding('utf8').on('data', (text: string) => this.receive(text));
    // A program that died before reading its input. That is reported on close.
    input.on('error', () => undefined);
    child.on('error', (error) => this.receive(`${error.message}\n`));
    child.on('close', (code) => (output.closed ? this.closed(code) : output.on('close', () => this.closed(code))));
  }

  get isWaiting(): boolean {
    return !this.hasExited && !this.listener && this.held === '' && this.channel.child.exitCode === null;
  }

  run(input: string, listener: JobListener): void {
    this.listener = listener;
    if (this.mayRunAgain) this.channel.input.write(input);
    else this.channel.input.end(input);
  }

  /** Whether it has ended, left nothing running, and can start its program again. */
  get canRunAgain(): boolean {
    return this.mayRunAgain && this.hasExited && this.channel.child.exitCode === null;
  }

  runAgain(): void {
    this.hasExited = false;
    this.held = '';
    this.channel.input.write('\x01');
  }

  stop(): void {
    this.mayRunAgain = false;
    this.supervision.stop(this.channel.child);
  }

  private receive(chunk: string): void {
    if (this.hasExited) {
      if (chunk !== '') this.listener?.output(chunk);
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
    const background = report[2] === '1';
    // Its launcher then exits, once nothing is left, and that is how the end of the background is known.
    if (background || !this.listener) {
      this.mayRunAgain = false;
      this.channel.input.end();
    }
    const { listener, mayRunAgain } = this;
    if (mayRunAgain) this.listener = undefined;
    listener?.exited(Number(report[1]), background);
    if (mayRunAgain) listener?.ended();
    else this.receive(text.slice(end + report[0].length));
  }

  private closed(code: number | null): void {
    // Its supervisor was killed, so nothing knows this job's processes any more. They end with the sandbox.
    if (code === null) throw new Error(`banyan-launch: ${this.channel.child.signalCode}`);
    if (!this.hasExited) this.listener?.exited(code, false);
    this.hasExited = true;
    this.listener?.ended();
  }
}
