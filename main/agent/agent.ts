import type { Attachment, TurnFault } from '../../app/agent.ts';
import { asFailure, Failure } from '../../app/failure.ts';
import type { LoggedEvent, SessionEvent } from '../../app/session.ts';
import type { SandboxPolicy } from '../sandbox/policy.ts';
import type { RunningList } from '../session/running.ts';
import { newId } from '../store/ids.ts';
import type { SessionStore } from '../store/session-store.ts';
import type { ToolHosts } from '../tools/tool-hosts.ts';
import type { StopReason, TurnInput, TurnResult } from '../turns/run-turn.ts';
import type { BeginRecording } from '../undo/recording.ts';
import { type Context, contextUpdate, type Excerpt } from './context.ts';
import { needsSettings } from './model-faults.ts';
import type { Model } from './providers.ts';
import type { SessionModels } from './session-models.ts';
import { Turn, type TurnParts } from './turn.ts';

interface Parts extends TurnParts {
  readonly sessionStore: SessionStore;
  readonly sandboxPolicy: SandboxPolicy;
  readonly sessionModels: SessionModels;
  readonly toolHosts: ToolHosts;
  readonly running: RunningList;
  readonly beginRecording: BeginRecording;
  readonly notify: (sessionId: string, about: 'done' | 'failed' | 'waiting') => void;
}

/** Shared by a message's attachments. */
const ATTACHMENT_LENGTH = { each: 40_000, all: 120_000 };

/** Begins and ends turns: one at a time in a session, and any number side by side. */
export class Agent {
  constructor(private readonly parts: Parts) {}

  async runTurn(sessionId: string, input: TurnInput | undefined, signal: AbortSignal): Promise<TurnResult> {
    const { log, running, notify, beginRecording } = this.parts;
    const model = (): Model => this.parts.sessionModels.require(sessionId);
    const events = log.follow(sessionId);
    const turnId = newId();
    // Until the message is logged, any failure leaves it in the composer.
    model();
    log.closeOpenCalls((owner, { type }) => owner === sessionId && (type === 'turn' || type === 'tool-call'));
    const last = events().findLast((event) => event.type === 'turn-end');
    if (!input && (!last || last.outcome === 'done')) throw new Failure('invalid', 'failure.nothingToRetry');
    // Its first snapshot is taken while the tool host starts.
    const recording = beginRecording({ sessionId, turnId, request: input?.text ?? '', signal });
    try {
      log.append(sessionId, ...(await this.opening(sessionId, events(), input)), { type: 'turn', callId: turnId });
    } catch (error) {
      await recording.end();
      throw error;
    }

    const refreshContext = async (): Promise<void> => {
      const update = await this.contextUpdate(sessionId, events());
      if (update) log.append(sessionId, update);
    };
    const turn = new Turn({ sessionId, turnId, signal, events, model, refreshContext, recording }, this.parts);
    const failure = await turn.run().catch((error) => (signal.aborted ? undefined : asFailure(error)));
    if (signal.aborted) await Promise.all(turn.callIds.map((id) => running.stop(id)));
    await recording.end();
    if (failure) {
      log.append(sessionId, { type: 'turn-end', callId: turnId, outcome: 'failed', fault: this.faultOf(failure) });
      notify(sessionId, 'failed');
      throw new Failure('model', failure.key, failure.values);
    }
    const outcome = signal.aborted ? (signal.reason as StopReason) : 'done';
    log.append(sessionId, { type: 'turn-end', callId: turnId, outcome });
    if (outcome === 'done') notify(sessionId, 'done');
    return { outcome };
  }

  private faultOf(failure: Failure): TurnFault {
    return {
      message: this.parts.t(failure.key, failure.values),
      remedy: failure.key === 'failure.chooseModel' ? 'model' : needsSettings(failure) ? 'settings' : 'retry',
    };
  }

  /** The context, if it has changed, and then the message. */
  private async opening(
    sessionId: string,
    events: readonly LoggedEvent[],
    input: TurnInput | undefined,
  ): Promise<SessionEvent[]> {
    const launch = await this.parts.toolHosts.use(sessionId, (host) => host.launch);
    const { cwd, members } = launch.grant.policy;
    if (launch.isCwdMissing && members.some(({ path }) => path === cwd)) {
      throw new Failure('invalid', 'failure.cwdMissing', { path: cwd });
    }
    const context = await this.contextUpdate(sessionId, events);
    if (!input) return context ? [context] : [];

    const length = Math.min(ATTACHMENT_LENGTH.each, Math.floor(ATTACHMENT_LENGTH.all / input.files.length));
    const attach = async (path: string): Promise<Attachment> => {
      const { output, isCut, exitCode, file } = await this.excerptIn(sessionId)(path, length);
      if (exitCode !== 0) return { path, content: output, form: 'unread' };
      if (isCut) return { path, content: `${output}\n[Cut here. Read the file for the rest.]`, form: 'cut', file };
      return { path, content: output, ...(file ? { file } : { form: 'folder' }) };
    };
    const attachments = await Promise.all(input.files.map(attach));
    return [...(context ? [context] : []), { type: 'user', text: input.text, attachments }];
  }

  private async contextUpdate(sessionId: string, events: readonly LoggedEvent[]): Promise<Context | undefined> {
    const { toolHosts, sandboxPolicy, sessionStore } = this.parts;
    // A host outlives a change of order or alias, so those are taken from the record.
    const grant = await toolHosts.use(sessionId, ({ launch }) => ({
      ...launch.grant,
      policy: sandboxPolicy.forSession(sessionStore.require(sessionId)),
    }));
    return contextUpdate(
      grant,
      this.excerptIn(sessionId),
      events.findLast((event) => event.type === 'context'),
    );
  }

  private excerptIn(sessionId: string): Excerpt {
    const excerpt: Excerpt = async (path, length) => {
      const { outcome, answer, failure } = await this.parts.toolHosts.use(sessionId, (host) =>
        host.read({ tool: 'excerpt', path, length }),
      );
      if (failure) throw failure;
      return outcome === 'interrupted' ? excerpt(path, length) : answer;
    };
    return excerpt;
  }
}
