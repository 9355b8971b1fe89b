// The life cycle of one turn, whichever agent drives it: log its start, record its changes for undo, and log its end.
import { asFailure, Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { RunningList } from '../session/running.ts';
import { newId } from '../store/ids.ts';
import type { BeginRecording } from '../undo/recording.ts';
import { type Agent, Turn, type TurnDependencies, type TurnInput } from './turn.ts';

export type { TurnInput };

/** `stopped`: by the user. `interrupted`: by a quit, or by the removal of the workspace. */
export type StopReason = 'stopped' | 'interrupted';

export interface TurnResult {
  readonly outcome: 'done' | StopReason;
}

/** Runs one turn to its end. Without `input`, it is a retry. `signal` is aborted with a `StopReason`. */
export type RunTurn = (sessionId: string, input: TurnInput | undefined, signal: AbortSignal) => Promise<TurnResult>;

interface Dependencies extends TurnDependencies {
  readonly agent: Agent;
  readonly running: RunningList;
  readonly beginRecording: BeginRecording;
  readonly notify: (sessionId: string, about: 'done' | 'failed') => void;
  readonly t: Translate;
}

/** A failure with the code `model` is in the log. After any other failure, nothing was logged. */
export function turnRunner(deps: Dependencies): RunTurn {
  const { agent, log, running, beginRecording, notify, t } = deps;

  function assertRetryable(sessionId: string): void {
    const last = log
      .follow(sessionId)()
      .findLast((event) => event.type === 'turn-end');
    if (!last || last.outcome === 'done') throw new Failure('invalid', 'failure.nothingToRetry');
  }

  return async (sessionId, input, signal) => {
    agent.assertReady(sessionId);
    // An earlier turn is still open if the write of its end failed, as on a full disk.
    log.closeOpenCalls((owner, { type }) => owner === sessionId && (type === 'turn' || type === 'tool-call'));
    if (!input) assertRetryable(sessionId);

    const turnId = newId();
    // The first snapshot is taken while the agent gets ready.
    const recording = beginRecording({ sessionId, turnId, request: input?.text ?? '', signal });
    const turn = new Turn(sessionId, turnId, signal, recording, deps);
    try {
      turn.append(...(await agent.openingEvents(turn, input)), { type: 'turn', callId: turnId });
    } catch (error) {
      await recording.end();
      throw error;
    }

    const failure = await agent.run(turn).catch((error) => (signal.aborted ? undefined : asFailure(error)));
    if (signal.aborted) await Promise.all(turn.startedCalls.map((id) => running.stop(id)));
    await recording.end();

    if (failure) {
      const fault = { message: t(failure.key, failure.values), remedy: agent.remedyFor(failure) };
      turn.append({ type: 'turn-end', callId: turnId, outcome: 'failed', fault });
      notify(sessionId, 'failed');
      throw new Failure('model', failure.key, failure.values);
    }
    const outcome = signal.aborted ? (signal.reason as StopReason) : 'done';
    turn.append({ type: 'turn-end', callId: turnId, outcome });
    if (outcome === 'done') notify(sessionId, 'done');
    return { outcome };
  };
}
