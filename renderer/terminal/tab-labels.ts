import { memberLabels } from '../../app/member-set.ts';
import { baseName, samePath } from '../../app/paths.ts';
import type { TerminalInfo } from '../../app/terminal.ts';
import type { Member } from '../../app/workspace.ts';

export interface TabLabel {
  readonly name: string;
  /** From the second tab in the same member. */
  readonly number?: number;
}

export function tabLabels(terminals: readonly TerminalInfo[], members: readonly Member[]): TabLabel[] {
  const labels = memberLabels(members);
  const names = terminals.map(
    ({ cwd }) => labels[members.findIndex(({ path }) => samePath(path, cwd))] ?? baseName(cwd),
  );
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return { name, number: earlier > 0 ? earlier + 1 : undefined };
  });
}
