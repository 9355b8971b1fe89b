import { once } from 'node:events';
import { textOf } from '../../app/events/content.ts';
import type { LoggedEvent, SessionEvent, SessionEventOf, TurnError } from '../../app/events/events.ts';
import { Failure } from '../../app/failure.ts';
import { maskedValues } from '../secrets/masked-events.ts';
import type { Masking } from '../secrets/masking.ts';
import type { Agent, Turn, TurnInput } from '../turns/turn.ts';
import { latestUserMessage, shouldCompact, transcriptAsText } from './compaction.ts';
import { messagesFrom } from './history.ts';
import { COMPACTION_PROMPT, SYSTEM_PROMPT } from './prompts.ts';
import type { ModelRequest, ModelResponse } from './providers/client.ts';
import { needsSettings } from './providers/errors.ts';
import type { SessionModels } from './providers/session-models.ts';
import { seenFiles, seenHashes } from './seen-files.ts';
import type { WorkspaceReader } from './workspace-reader.ts';

interface Dependencies {
  readonly sessionModels: SessionModels;
  readonly masking: Masking;
  readonly reader: WorkspaceReader;
  readonly fetch: typeof globalThis.fetch;
}

interface Step {
  readonly calls: readonly SessionEventOf<'tool-call'>[];
  /** The model gave neither text nor calls. */
  readonly isEmpty: boolean;
}

/** Limits the cost of a model that is stuck in a loop. */
const MAX_STEPS = 300;
/** In tokens. A compaction that overflows is retried with less text, down to this. */
const MIN_COMPACTION_WINDOW = 4000;
/** The share of the context window that each text of a compaction may fill. */
const SHARE = { transcript: 1 / 2, userMessage: 1 / 2, fallbackSummary: 1 / 8 };

/** The built-in agent: asks the model and runs its tool calls until it makes none. All of its state is in the log. */
export class BuiltInAgent implements Agent {
  constructor(private readonly deps: Dependencies) {}

  assertReady(sessionId: string): void {
    this.deps.sessionModels.require(sessionId);
  }

  async openingEvents(turn: Turn, input: TurnInput | undefined): Promise<SessionEvent[]> {
    const { reader } = this.deps;
    await reader.assertDirectoryPresent(turn.sessionId);
    const context = await reader.contextUpdate(turn.sessionId, turn.events());
    if (!input) return context;
    const attachments = await reader.attachments(turn.sessionId, input.files);
    return [...context, { type: 'user', content: [{ type: 'text', text: input.text }], attachments }];
  }

  async run(turn: Turn): Promise<void> {
    for (let step = 0; step < MAX_STEPS; step++) {
      const { calls, isEmpty } = await this.respond(turn);
      // After its tool calls, a model may have nothing to add. But with an empty first response, the user gets no answer.
      if (step === 0 && isEmpty) throw new Failure('model', 'model.empty');
      await turn.runCalls(calls, () => ({ seen: seenFiles(turn.events()), masked: maskedValues(turn.events()) }));
      if (calls.length === 0 || turn.signal.aborted) return;
      await this.logContextChange(turn);
    }
    throw new Failure('model', 'model.tooManySteps', { limit: MAX_STEPS });
  }

  remedyFor(failure: Failure): TurnError['remedy'] {
    return failure.key === 'failure.chooseModel' ? 'model' : needsSettings(failure) ? 'settings' : 'retry';
  }

  /** Makes one request, and logs its response. The model is looked up for each, since the user can change it mid-turn. */
  private async respond(turn: Turn, mayCompact = true): Promise<Step> {
    const { sessionId, signal } = turn;
    const { sessionModels } = this.deps;
    const { contextWindow } = sessionModels.require(sessionId);
    if (mayCompact && shouldCompact(turn.events(), contextWindow)) await this.compact(turn, contextWindow);
    const events = await this.maskedEvents(turn);
    if (signal.aborted) return { calls: [], isEmpty: false };

    const model = sessionModels.require(sessionId);
    const { content, usage, failure, ...response } = await this.askModel({
      model,
      instructions: SYSTEM_PROMPT,
      messages: messagesFrom(events),
      hasTools: true,
      signal,
      onDelta: (type, text) => turn.stream(type, text),
    });
    const event = { type: 'assistant', model: model.model, content, usage, maskedUpTo: events.at(-1)?.seq } as const;
    const calls = await turn.logResponse(usage || content.length > 0 ? event : undefined, response.calls);

    if (failure?.key === 'model.overflow' && mayCompact) {
      // The real context window is smaller than the setting says, so assume half.
      await this.compact(turn, model.contextWindow / 2);
      return this.respond(turn, false);
    }
    if (failure) throw failure;
    return { calls, isEmpty: calls.length === 0 && textOf(content).trim() === '' && !signal.aborted };
  }

  /** Has the model summarise the session, assuming a context window of `window` tokens. */
  private async compact(turn: Turn, window: number): Promise<void> {
    const events = await this.maskedEvents(turn);
    if (turn.signal.aborted) return;
    const transcript = transcriptAsText(events, window * SHARE.transcript);
    const { content, usage, failure } = await this.askModel({
      model: this.deps.sessionModels.require(turn.sessionId),
      instructions: COMPACTION_PROMPT,
      messages: [{ role: 'user', content: `<record>\n${transcript}\n</record>\nWrite the summary now.` }],
      hasTools: false,
      signal: turn.signal,
      onDelta: () => undefined,
    });
    if (failure?.key === 'model.overflow' && window > MIN_COMPACTION_WINDOW) return this.compact(turn, window / 4);
    if (failure) throw failure;
    // A response has no usage if the user stopped the turn.
    if (!usage) return;
    turn.append({
      type: 'compaction',
      // If the model gives no summary, the start and end of the transcript are better than nothing.
      summary: textOf(content) || transcriptAsText(events, window * SHARE.fallbackSummary),
      request: latestUserMessage(events, window * SHARE.userMessage),
      seenHashes: seenHashes(turn.events()),
    });
    await this.logContextChange(turn);
  }

  /** Logs a new description of the workspace for the model, if the workspace or its instruction files have changed. */
  private async logContextChange(turn: Turn): Promise<void> {
    for (const event of await this.deps.reader.contextUpdate(turn.sessionId, turn.events())) turn.append(event);
  }

  /** The log with its secrets masked. Everything sent to a model comes from here. If the turn is stopped, it resolves to `[]` at once. */
  private async maskedEvents({ sessionId, signal, events }: Turn): Promise<readonly LoggedEvent[]> {
    if (signal.aborted) return [];
    const done = new AbortController();
    const stopped = once(signal, 'abort', { signal: done.signal }).then(() => []);
    return Promise.race([this.deps.masking.eventsForModel(sessionId, events), stopped]).finally(() => done.abort());
  }

  private async askModel(request: Omit<ModelRequest, 'fetch'>): Promise<ModelResponse> {
    // Loaded at first use, because the AI SDK would slow the app's start.
    const { requestCompletion } = await import('./providers/client.ts');
    return requestCompletion({ ...request, fetch: this.deps.fetch });
  }
}
