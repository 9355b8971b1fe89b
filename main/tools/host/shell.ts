import { BoundedOutput } from '../bounded-output.ts';
import type { HostReply } from '../protocol.ts';
import type { Job } from './job.ts';

/** A quick command's output goes out with its result, in one message. */
const STREAM_INTERVAL_MS = 50;
/** Past the limit, each update repeats the whole text. */
const CUT_INTERVAL_MS = 250;
/** Starting a shell blocks this process and takes a core, so it waits until the last result has reached the window. */
const REFILL_DELAY_MS = 4;
const SPARE_SHELLS = 2;

/** Runs commands, each in a fresh shell that was started before it was needed. */
export class Shells {
  private readonly jobs = new Map<string, Job>();
  private spares: Job[] = [];
  private refillTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly startJob: () => Job,
    private readonly reply: (reply: HostReply) => void,
  ) {
    this.refill();
  }

  run(id: string, command: string, cwd: string): void {
    this.spares = this.spares.filter((spare) => spare.isWaiting);
    const job = this.spares.shift() ?? this.startJob();
    this.jobs.set(id, job);
    clearTimeout(this.refillTimer);

    const output = new BoundedOutput();
    let unsent = '';
    let timer: NodeJS.Timeout | undefined;
    const stream = (): void => {
      this.reply({ type: 'output', id, text: output.isCut ? output.text() : unsent, replace: output.isCut });
      unsent = '';
      timer = undefined;
    };
    job.run(command, cwd, {
      output: (text) => {
        output.push(text);
        if (!output.isCut) unsent += text;
        timer ??= setTimeout(stream, output.isCut ? CUT_INTERVAL_MS : STREAM_INTERVAL_MS);
      },
      exited: (exitCode, background) => {
        clearTimeout(timer);
        if (!background) this.jobs.delete(id);
        this.reply({ type: 'exited', id, exitCode, output: output.text(), background });
        clearTimeout(this.refillTimer);
        this.refillTimer = setTimeout(() => this.refill(), REFILL_DELAY_MS);
      },
      ended: () => {
        this.jobs.delete(id);
        this.reply({ type: 'ended', id });
      },
    });
  }

  stop(id: string): void {
    this.jobs.get(id)?.stop();
  }

  private refill(): void {
    while (this.spares.length < SPARE_SHELLS) this.spares.push(this.startJob());
  }
}
