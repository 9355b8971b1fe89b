import { once } from 'node:events';
import type { ToolResult } from '../../app/agent.ts';
import { Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { LoggedEvent, SessionEvent } from '../../app/session.ts';
import { maskedValues } from '../secrets/masked-events.ts';
import type { Masking } from '../secrets/masking.ts';
import type { SessionLog } from '../session/log.ts';
import { newId } from '../store/ids.ts';
import { parseToolUse } from '../tools/definitions.ts';
import { misplacedMaskIn } from '../tools/misplaced-mask.ts';
import type { Recording } from '../undo/recording.ts';
import type { AccessRequests } from './access.ts';
import { latestRequest, recordToSummarise, shouldCompact } from './compaction.ts';
import { messagesFrom } from './history.ts';
import { COMPACTION_INSTRUCTIONS, INSTRUCTIONS } from './instructions.ts';
import type { ModelRequest, ModelResponse } from './model-client.ts';
import type { Model } from './providers.ts';
import { seenFiles, seenHashes } from './seen-files.ts';
import { NOT_RUN, onlyReads, type Toolbox } from './toolbox.ts';

export interface TurnParts {
  readonly log: SessionLog;
  readonly masking: Masking;
  readonly toolbox: Toolbox;
  readonly accessRequests: AccessRequests;
  readonly ask: (request: Omit<ModelRequest, 'fetch'>) => Promise<ModelResponse>;
  readonly t: Translate;
}

export interface TurnScope {
  readonly sessionId: string;
  readonly turnId: string;
  readonly signal: AbortSignal;
  /** The log from its last compaction on. */
  readonly events: () => readonly LoggedEvent[];
  /** Both are asked before each step, since either can change during a turn. */
  readonly model: () => Model;
  readonly refreshContext: () => Promise<void>;
  readonly recording: Recording;
}

type Call = Extract<SessionEvent, { type: 'tool-call' }>;

/** A model that goes round in circles costs money. */
const MAX_STEPS = 300;

/** Asks the model and runs its calls until it has none. All that it knows and does is in the log. */
export class Turn {
  /** The calls of this turn that have started. Their processes end if it is stopped. */
  readonly callIds: string[] = [];
  private readonly stopped: Promise<unknown>;

  constructor(
    private readonly scope: TurnScope,
    private readonly parts: TurnParts,
  ) {
    this.stopped = once(scope.signal, 'abort');
  }

  /** Returns when the model is done or the signal has fired. Throws a failure of the model, the sandbox or the store. */
  async run(): Promise<void> {
    const { signal, refreshContext } = this.scope;
    for (let step = 0; step < MAX_STEPS; step++) {
      const { calls, isSilent } = await this.respond();
      // After its tools, a model may have nothing to add. Before them, the user would see no answer at all.
      if (step === 0 && isSilent) throw new Failure('model', 'model.empty');
      await this.perform(calls);
      if (calls.length === 0 || signal.aborted) return;
      await refreshContext();
    }
    throw new Failure('model', 'model.tooManySteps', { limit: MAX_STEPS });
  }

  private async respond(mayCompactAgain = true): Promise<{ calls: Call[]; isSilent: boolean }> {
    const { sessionId, turnId, signal, events } = this.scope;
    const { log, ask } = this.parts;
    const { contextWindow } = this.scope.model();
    if (mayCompactAgain && shouldCompact(events(), contextWindow)) await this.compact(contextWindow);
    const masked = await this.maskedEvents();
    if (signal.aborted) return { calls: [], isSilent: false };
    const model = this.scope.model();

    const onDelta = (type: string, text: string): void => log.showOutput(sessionId, `${turnId}:${type}`, text, false);
    const response = await ask({
      model,
      instructions: INSTRUCTIONS,
      messages: messagesFrom(masked),
      hasTools: true,
      signal,
      onDelta,
    });
    const { parts, usage, failure } = response;
    const calls = response.calls.map((call): Call => ({ type: 'tool-call', callId: newId(), ...call }));
    // What undo cannot cover is said before the calls that could destroy it.
    if (calls.some(({ name }) => !onlyReads(name))) await this.scope.recording.ready();
    for (const type of ['text', 'reasoning']) log.dropOutput(sessionId, `${turnId}:${type}`);
    if (usage || parts.length > 0)
      log.append(
        sessionId,
        { type: 'assistant', model: model.model, parts, usage, maskedUpTo: masked.at(-1)?.seq },
        ...calls,
      );

    if (failure?.key === 'model.overflow' && mayCompactAgain) {
      // The real window is smaller than the setting says.
      await this.compact(model.contextWindow / 2);
      return this.respond(false);
    }
    if (failure) throw failure;
    const hasText = parts.some(({ type, text }) => type === 'text' && text.trim() !== '');
    return { calls, isSilent: calls.length === 0 && !hasText && !signal.aborted };
  }

  /** All that is sent to a model comes from here. A stop does not wait for it. */
  private async maskedEvents(): Promise<readonly LoggedEvent[]> {
    const { sessionId, signal, events } = this.scope;
    if (signal.aborted) return [];
    return Promise.race([this.parts.masking.eventsForModel(sessionId, events), this.stopped.then(() => [])]);
  }

  private async compact(room: number): Promise<void> {
    const { sessionId, signal, events, refreshContext } = this.scope;
    const masked = await this.maskedEvents();
    if (signal.aborted) return;
    const model = this.scope.model();
    const content = recordToSummarise(masked, room / 2);
    const { parts, usage, failure } = await this.parts.ask({
      model,
      instructions: COMPACTION_INSTRUCTIONS,
      messages: [{ role: 'user', content: `<record>\n${content}\n</record>\nWrite the summary now.` }],
      hasTools: false,
      signal,
      onDelta: () => undefined,
    });
    if (failure?.key === 'model.overflow' && room > 4000) return this.compact(room / 4);
    if (failure) throw failure;
    if (!usage) return;
    // If the model gives no summary, the start and end of the record are better than nothing.
    const summary =
      parts.flatMap(({ type, text }) => (type === 'text' ? [text] : [])).join('') ||
      recordToSummarise(masked, room / 8);
    this.parts.log.append(sessionId, {
      type: 'compaction',
      summary,
      request: latestRequest(masked, room / 2),
      seenHashes: seenHashes(events()),
    });
    await refreshContext();
  }

  /** In order, since later calls often rely on earlier ones. Each gets exactly one result. */
  private async perform(calls: readonly Call[]): Promise<void> {
    let skipped: ToolResult | undefined;
    const { signal } = this.scope;
    for (const call of calls) {
      if (!signal.aborted) this.callIds.push(call.callId);
      const result = signal.aborted ? NOT_RUN : (skipped ?? (await this.resultOf(call)));
      this.parts.log.append(this.scope.sessionId, { type: 'tool-result', callId: call.callId, ...result });
      if (result.outcome === 'interrupted')
        skipped = { outcome: 'interrupted', output: '', remark: 'Not run: the workspace changed.' };
    }
  }

  private async resultOf({ callId, name, input }: Call): Promise<ToolResult> {
    const { sessionId, signal, events } = this.scope;
    const { toolbox, accessRequests, t } = this.parts;
    const use = parseToolUse(name, input);
    if (typeof use === 'string') return { outcome: 'failed', output: use };
    const misplacedMask = misplacedMaskIn(use);
    if (misplacedMask) return { outcome: 'failed', output: misplacedMask };
    try {
      const scope = { sessionId, callId, signal, recording: this.scope.recording };
      return await (use.name === 'request_access'
        ? accessRequests.run(scope, use.input)
        : toolbox.run(scope, use, () => ({ seen: seenFiles(events()), masked: maskedValues(events()) })));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { outcome: 'failed', output: t(error.key, error.values) };
    }
  }
}
