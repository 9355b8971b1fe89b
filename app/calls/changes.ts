import { z } from 'zod';
import {
  type ChangedFile,
  type ChangeGroup,
  type FileDiff,
  type GitCommitResult,
  MAX_COMMIT_LENGTH,
} from '../changes.ts';
import { type RecordedTurn, UNDO_LIMITS_GB, type UndoCoverage, type UndoReport } from '../undo.ts';
import { id, path, takes } from './declare.ts';

/**
 * Without `turnId`, the session's last turn. With `isPreview`, it says what it would do and writes nothing. In `chosen`,
 * false leaves a file alone, and true takes one that would be skipped for one of the `DOUBTS`.
 */
const reversal = {
  sessionId: id,
  turnId: id.optional(),
  isPreview: z.boolean().default(false),
  chosen: z.record(path, z.boolean()).optional(),
};

export const changeCalls = {
  /** Uncommitted changes and, outside any repository, those of the last turn that made some. */
  'changes.list': takes({ workspaceId: id }).gives<ChangedFile[]>(),
  /** The same by repository or, with `turnId`, that turn's. `groups` is left out while `version` is the `known` one. */
  'changes.groups': takes({ workspaceId: id, turnId: id.optional(), known: id.optional() }).gives<{
    version: string;
    groups?: ChangeGroup[];
  }>(),
  /** Takes a group's `root` and `turnId`, and a file's `path` and `from`. */
  'changes.diff': takes({
    workspaceId: id,
    turnId: id.optional(),
    root: path,
    path,
    from: path.optional(),
  }).gives<FileDiff>(),
  /**
   * Commits these files' rows, and nothing else that is staged. A file that has changed since its row was shown is
   * refused. `versions` are those of the rows, by path; without them, the last list counts.
   */
  'changes.commit': takes({
    workspaceId: id,
    message: z.string().trim().min(1).max(MAX_COMMIT_LENGTH),
    paths: z.array(path).min(1),
    versions: z.record(path, z.string()).optional(),
  }).gives<GitCommitResult[]>(),
  /** Gets the workspace's snapshots ready, so that a turn need not wait for that. */
  'changes.warm': takes({ workspaceId: id }).gives(),
  /** Takes a snapshot, and says what it covers. */
  'changes.coverage': takes({ workspaceId: id }).gives<UndoCoverage>(),
  'changes.setLimit': takes({
    workspaceId: id,
    limitGb: z
      .number()
      .positive()
      .max(Math.max(...UNDO_LIMITS_GB)),
  }).gives<UndoCoverage>(),
  /** Those that changed something or could not be recorded, newest first. */
  'changes.turns': takes({ sessionId: id }).gives<RecordedTurn[]>(),
  'changes.undoTurn': takes(reversal).gives<UndoReport>(),
  'changes.redoTurn': takes(reversal).gives<UndoReport>(),
} as const;

export interface ChangeEvents {
  /** After each snapshot that found a change. */
  'changes.coverage': { readonly workspaceId: string; readonly coverage: UndoCoverage };
}
