// What a turn tells the recorder, so that what it changes can be shown and undone. None of these promises rejects by itself.
import type { ToolResult } from '../../app/events/results.ts';

/** What a tool that is about to run may write. */
export type Effect =
  /** Only these files, by the absolute paths that the model gave. */
  | { readonly kind: 'write'; readonly paths: readonly string[] }
  /** Anything. `isRunning` says whether a process that it has left behind still runs. */
  | {
      readonly kind: 'execute';
      readonly command: string;
      readonly isUnconfined?: boolean;
      readonly isRunning: () => boolean;
    };

export interface Recording {
  /** Settles once the first snapshot has been taken, and what it does not cover is in the log. */
  ready(): Promise<void>;
  /** Runs a tool between two snapshots. Once the turn has been stopped, it no longer waits for the first. */
  track(effect: Effect, run: () => Promise<ToolResult>): Promise<ToolResult>;
  /** Called when no tool is running any more. The turn ends once it has settled. */
  end(): Promise<void>;
}

export interface TurnToRecord {
  readonly sessionId: string;
  readonly turnId: string;
  /** The user's message. A retry has none. */
  readonly request: string;
  readonly signal: AbortSignal;
}

export type BeginRecording = (turn: TurnToRecord) => Recording;
