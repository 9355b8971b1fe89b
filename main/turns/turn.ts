// One turn while it runs, and what an agent must provide to drive it. Nothing here knows of models.
import type { LoggedEvent, SessionEvent, SessionEventOf, TurnError } from '../../app/events/events.ts';
import type { ToolResult } from '../../app/events/results.ts';
import type { Failure } from '../../app/failure.ts';
import type { SessionLog } from '../session/log.ts';
import { newId } from '../store/ids.ts';
import { effectOf, summarizeCall } from '../tools/parse-call.ts';
import type { KnownFiles } from '../tools/protocol.ts';
import { NOT_RUN } from '../tools/results.ts';
import type { ToolRunner } from '../tools/runner.ts';
import type { Recording } from '../undo/recording.ts';
import type { Approvals } from './approvals.ts';

/** The user's message, and the paths of the files attached to it. */
export interface TurnInput {
  readonly text: string;
  readonly files: readonly string[];
}

/** Whatever answers the user. The built-in one is in `main/agent/`. */
export interface Agent {
  /** Throws if the session cannot take a turn. Nothing has been logged yet, so the user keeps the message. */
  assertReady(sessionId: string): void;
  /** The events that come before the `turn` event: the user's message, unless this is a retry, and any context. */
  openingEvents(turn: Turn, input: TurnInput | undefined): Promise<SessionEvent[]>;
  /** Works until the request is answered or `turn.signal` fires. Throws if the turn fails. */
  run(turn: Turn): Promise<void>;
  /** What the user can do about a failure that `run` threw. */
  remedyFor(failure: Failure): TurnError['remedy'];
}

/** A tool call as an agent asks for it. */
export type ToolRequest = Pick<SessionEventOf<'tool-call'>, 'providerCallId' | 'name' | 'input' | 'providerOptions'>;

export interface TurnDependencies {
  readonly log: SessionLog;
  readonly tools: ToolRunner;
  readonly approvals: Approvals;
}

const STREAMS = ['text', 'reasoning'] as const;
const SKIPPED: ToolResult = { outcome: 'interrupted', content: [], remark: 'Not run: the workspace changed.' };

/** What an agent can do during a turn: read the log, stream and log its responses, and call tools. */
export class Turn {
  /** The session's log, from its last compaction on. */
  readonly events: () => readonly LoggedEvent[];
  /** The ids of the calls that have started. Their processes are ended if the turn is stopped. */
  readonly startedCalls: string[] = [];

  constructor(
    readonly sessionId: string,
    readonly id: string,
    readonly signal: AbortSignal,
    private readonly recording: Recording,
    private readonly deps: TurnDependencies,
  ) {
    this.events = deps.log.follow(sessionId);
  }

  append(...events: SessionEvent[]): void {
    this.deps.log.append(this.sessionId, ...events);
  }

  /** Shows more of the response that is being written. */
  stream(type: (typeof STREAMS)[number], text: string): void {
    this.deps.log.showOutput(this.sessionId, `${this.id}:${type}`, text, false);
  }

  /** Ends the streaming, and logs the response with its calls. Without `response`, nothing arrived and nothing is logged. */
  async logResponse(
    response: SessionEventOf<'assistant'> | undefined,
    requests: readonly ToolRequest[],
  ): Promise<SessionEventOf<'tool-call'>[]> {
    // The notice of what undo cannot cover must come before any call that could destroy it.
    if (requests.some(({ name }) => effectOf(name) !== 'read')) await this.recording.ready();
    for (const type of STREAMS) this.deps.log.dropOutput(this.sessionId, `${this.id}:${type}`);
    const calls = requests.map((request): SessionEventOf<'tool-call'> => {
      return { type: 'tool-call', callId: newId(), ...request, ...summarizeCall(request.name, request.input) };
    });
    if (response) this.append(response, ...calls);
    return calls;
  }

  /** Runs logged calls in order, since later calls often rely on earlier ones. Each gets exactly one result in the log. */
  async runCalls(calls: readonly SessionEventOf<'tool-call'>[], knownFiles: () => KnownFiles): Promise<void> {
    let wasInterrupted = false;
    for (const call of calls) {
      const result: ToolResult = this.signal.aborted
        ? NOT_RUN
        : wasInterrupted
          ? SKIPPED
          : await this.runCall(call, knownFiles);
      this.append({ type: 'tool-result', callId: call.callId, ...result });
      wasInterrupted = result.outcome === 'interrupted';
    }
  }

  private runCall(
    { callId, name, input }: SessionEventOf<'tool-call'>,
    knownFiles: () => KnownFiles,
  ): Promise<ToolResult> {
    const { sessionId, signal, recording } = this;
    const { tools, approvals } = this.deps;
    this.startedCalls.push(callId);
    return tools.run(
      {
        ...{ sessionId, callId, signal, recording, knownFiles },
        askUser: (request, reason) => approvals.ask(sessionId, callId, request, reason, signal),
      },
      name,
      input,
    );
  }
}
