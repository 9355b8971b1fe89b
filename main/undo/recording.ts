// The interface through which a turn tells the recorder what it does, so that its changes can be shown and undone.
// These promises reject only if the tool's own `run` does.
import type { ToolResult } from '../../app/events/results.ts';

/** What a tool that is about to run may write. */
export type Effect =
  /** Only these files, by the absolute paths that the model gave. */
  | { readonly kind: 'write'; readonly paths: readonly string[] }
  /** Any writable file. `isRunning` tests whether a process that the command left behind is still running. */
  | {
      readonly kind: 'execute';
      readonly command: string;
      readonly isUnconfined?: boolean;
      readonly isRunning: () => boolean;
    };

export interface Recording {
  /** Resolves once the first snapshot has been taken, and any files that undo could not restore have been logged. */
  ready(): Promise<void>;
  /**
   * Runs a tool between two snapshots. Once the turn has been stopped, the tool runs without waiting for the snapshot
   * before it.
   */
  track(effect: Effect, run: () => Promise<ToolResult>): Promise<ToolResult>;
  /** Called when no tool is running any more. The turn ends when the promise resolves. */
  end(): Promise<void>;
}

export interface TurnToRecord {
  readonly sessionId: string;
  readonly turnId: string;
  /** The user's message. It is empty for a retry. */
  readonly request: string;
  readonly signal: AbortSignal;
}

export type BeginRecording = (turn: TurnToRecord) => Recording;
