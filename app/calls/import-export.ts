import { z } from 'zod';
import type { FileDraft } from '../workspace.ts';
import { id, path, takes } from './declare.ts';

/** How work comes into Banyan and leaves it. What comes in is only ever proposed. */
export const importExportCalls = {
  /** Reads a `.code-workspace` file. Stores nothing. */
  'workspaces.draftFromFile': takes({ path }).gives<FileDraft>(),
  /** The paths of each launch, or drop on the dock, that the window has not taken yet. Oldest first. */
  'proposals.take': takes({}).gives<string[][]>(),
  /** Asks for a `.code-workspace` file. Empty when the user cancels. */
  'proposals.pickFile': takes({}).gives<string[]>(),
  /** This and the next ask where to write, and give that path, or null when the user cancels. */
  'exports.workspace': takes({ id }).gives<string | null>(),
  'exports.markdown': takes({ sessionId: id, title: z.string(), text: z.string() }).gives<string | null>(),
} as const;

export interface ImportExportEvents {
  /** `proposals.take` has something to give. */
  'proposals.arrived': null;
}
