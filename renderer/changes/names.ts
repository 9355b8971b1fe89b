import type { Member } from '../../app/workspace.ts';
import { shownPath } from '../bridge.ts';
import { labelledPath } from '../model/labels.ts';

/** From its member's label on or, in a former member, in full. */
export const nameIn = (members: readonly Member[], path: string): string =>
  labelledPath(members, path) ?? shownPath(path);
