import split from 'split2';
import { Failure } from '../../app/failure.ts';
import type { Launch } from '../sandbox/launch.ts';
import { type PipedTree, startScript } from '../sandbox/process-tree.ts';
import { commandShell } from '../sandbox/shells.ts';
import { newId } from '../store/ids.ts';
import type { Lease } from '../workspace/leases.ts';
import { MAX_OUTPUT_LENGTH } from './bounded-output.ts';
import { withoutClosedFiles } from './closed-files.ts';
import { type Answer, type HostReply, type HostRequest, hostReply, MAX_REPLY_LENGTH, type Task } from './protocol.ts';

export interface HostProgram {
  readonly script: string;
  readonly ripgrep: string;
}

export interface TaskEnd {
  readonly outcome: 'exited' | 'interrupted' | 'failed';
  /** Unless it exited, the output so far. */
  readonly answer: Answer;
  readonly failure?: Failure;
}

export interface HostCall {
  readonly id: string;
  readonly task: Task;
  readonly label: string;
  onOutput(text: string, replace: boolean): void;
  /** Called once, before the host's lease is released. */
  onEnd(end: TaskEnd): void;
  /** Called once, after `onEnd`, when nothing is left of the command. */
  onGone(): void;
}

/** A host costs tens of megabytes, and typing in the composer brings it back. */
const IDLE_MS = 60_000;
/** A command can freeze its host. If a stop is not answered in this time, the whole sandbox goes. */
const STOP_DEADLINE_MS = 3000;

/** Main's end of one tool host. */
export class ToolHost implements Lease {
  readonly ended: Promise<void>;
  private readonly tree: PipedTree;
  private readonly calls = new Map<string, { call: HostCall; output: string; isBackground: boolean }>();
  private state: 'starting' | 'ready' | 'retiring' | 'revoked' | 'broken' = 'starting';
  private hasStarted = false;
  private fault = '';
  private readonly idleTimer = setTimeout(() => this.calls.size === 0 && this.revoke(), IDLE_MS);

  constructor(
    readonly sessionId: string,
    readonly launch: Launch,
    { script, ...setup }: HostProgram,
  ) {
    this.tree = startScript(launch, script);
    this.tree.output
      .pipe(split((line) => hostReply.parse(JSON.parse(line)), { maxLength: MAX_REPLY_LENGTH }))
      .on('data', (reply: HostReply) => this.receive(reply))
      .on('error', () => this.abandon('malformed reply'));
    this.ended = this.tree.ended.then((code) => this.settle(code));
    const { launcher, variables, forbidsNamedPipes } = launch;
    this.send({ type: 'configure', ...setup, launcher, variables, forbidsNamedPipes, shell: commandShell(variables) });
  }

  /** Whether it may take new work. Background commands are not ended only so that more of the home can be shown. */
  get isServing(): boolean {
    const { isSafe, isCurrent } = this.launch.grant;
    return (this.state === 'starting' || this.state === 'ready') && (this.calls.size > 0 ? isSafe() : isCurrent());
  }

  run(call: HostCall): void {
    this.calls.set(call.id, { call, output: '', isBackground: false });
    this.send({ type: 'run', id: call.id, task: call.task });
  }

  /** For Banyan's own tasks, which nobody watches or stops. */
  read(task: Task): Promise<TaskEnd> {
    const ignore = (): void => undefined;
    return new Promise((onEnd) => this.run({ id: newId(), task, label: '', onOutput: ignore, onEnd, onGone: ignore }));
  }

  stop(id: string): void {
    this.send({ type: 'stop', id });
    setTimeout(() => this.calls.has(id) && this.revoke(), STOP_DEADLINE_MS).unref();
  }

  /** Ends it as soon as no shell is running in it. Returns the commands whose background processes that will end. */
  retire(): string[] {
    if (this.state !== 'starting' && this.state !== 'ready') return [];
    const background = [...this.calls.values()].filter(({ isBackground }) => isBackground);
    this.state = 'retiring';
    this.afterCall();
    return background.map(({ call }) => call.label);
  }

  keepAwake(): void {
    this.idleTimer.refresh();
  }

  liveWork(): string[] {
    return [...this.calls.values()].flatMap(({ call }) => call.label || []);
  }

  revoke(): void {
    if (this.state !== 'broken') this.state = 'revoked';
    this.tree.stop();
  }

  private send(request: HostRequest): void {
    this.tree.input.write(`${JSON.stringify(request)}\n`);
  }

  private receive(reply: HostReply): void {
    if (reply.type === 'ready') {
      this.hasStarted = true;
      if (this.state === 'starting') this.state = 'ready';
      return;
    }
    const entry = this.calls.get(reply.id);
    // Once it is being stopped, an exit is the stop's doing and not the command's.
    if (!entry || this.state === 'revoked' || this.state === 'broken') return;
    if (entry.isBackground !== (reply.type === 'ended')) {
      this.abandon('reply out of order');
    } else if (reply.type === 'output') {
      entry.output = reply.replace ? reply.text : entry.output + reply.text;
      if (entry.output.length > MAX_OUTPUT_LENGTH) this.abandon('too much output');
      else entry.call.onOutput(reply.text, reply.replace);
    } else {
      entry.isBackground = reply.type === 'answer' && reply.answer.background;
      if (!entry.isBackground) this.calls.delete(reply.id);
      if (reply.type === 'answer') {
        const answer = withoutClosedFiles(entry.call.task, reply.answer, this.launch.grant);
        entry.call.onEnd({ outcome: 'exited', answer });
      }
      if (!entry.isBackground) entry.call.onGone();
      this.afterCall();
    }
  }

  private afterCall(): void {
    this.keepAwake();
    if (this.state === 'retiring' && [...this.calls.values()].every(({ isBackground }) => isBackground)) this.revoke();
  }

  private abandon(fault: string): void {
    this.fault = fault;
    this.state = 'broken';
    this.tree.output.resume();
    this.tree.stop();
  }

  private settle(code: number): void {
    clearTimeout(this.idleTimer);
    const wasRevoked = this.state === 'revoked';
    this.state = 'broken';
    const detail = this.fault || this.tree.stderr() || `exit code ${code}`;
    const failure = new Failure('sandbox-failed', this.hasStarted ? 'failure.hostDied' : 'failure.sandboxStart', {
      detail,
    });
    for (const { call, output, isBackground } of this.calls.values()) {
      const answer = { exitCode: null, output, background: false };
      if (!isBackground)
        call.onEnd(wasRevoked ? { outcome: 'interrupted', answer } : { outcome: 'failed', answer, failure });
      call.onGone();
    }
    this.calls.clear();
  }
}
