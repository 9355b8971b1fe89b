// Git's machine-readable output. Names are as Git gives them: relative, with forward slashes.
import type { Status } from '../../../../app/changes.ts';
import type { Counts } from '../compare.ts';

export interface StatusLine {
  readonly name: string;
  readonly from?: string;
  readonly status: Status;
  readonly isSubmodule?: boolean;
}

/** By the kind of record, the number of fields before the name. */
const FIELDS: Readonly<Record<string, number>> = { '1': 8, '2': 9, u: 10, '?': 1 };

function statusOf(kind: string, letters: string): Status {
  if (kind === '?') return 'untracked';
  if (kind === 'u') return 'conflicted';
  if (letters.includes('D')) return 'deleted';
  if (letters.includes('R')) return 'renamed';
  return /[AC]/.test(letters) ? 'added' : 'modified';
}

/** Of `status --porcelain=v2 --branch -z`. */
export function parseStatus(output: string): { head?: string; branch?: string; lines: StatusLine[] } {
  const headers = new Map<string | undefined, string | undefined>();
  const lines = new Map<string, StatusLine>();
  const records = output.split('\0').values();
  for (const record of records) {
    const fields = record.split(' ');
    const [kind = '', letters = '', submodule = ''] = fields;
    if (kind === '#' && !submodule.startsWith('(')) headers.set(letters, submodule);
    if (!(kind in FIELDS)) continue;
    const name = fields.slice(FIELDS[kind]).join(' ');
    const from = kind === '2' ? records.next().value : undefined;
    const status = statusOf(kind, letters);
    // Added to the index and then deleted, it is in neither the commit nor the folder.
    if (kind === '1' && letters === 'AD') continue;
    // Moved and then deleted, it is the old name that the commit would lose.
    if (from && status === 'deleted') lines.set(from, { name: from, status });
    // A name with a slash at its end is another repository, which has a group of its own.
    else if (!name.endsWith('/')) {
      const isSubmodule = kind !== '?' && submodule.startsWith('S');
      lines.set(name, { name, from: status === 'renamed' ? from : undefined, status, isSubmodule });
    }
  }
  return { head: headers.get('branch.oid'), branch: headers.get('branch.head'), lines: [...lines.values()] };
}

/** Of `diff --numstat -z`, by name. */
export function parseCounts(output: string): Map<string, Counts> {
  const counts = new Map<string, Counts>();
  const records = output.split('\0').values();
  for (const record of records) {
    const [, added, removed, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    if (name === undefined) continue;
    // A rename has no name here: the old one and the new one follow.
    if (name === '') records.next();
    const count: Counts = added === '-' ? { form: 'binary' } : { added: Number(added), removed: Number(removed) };
    counts.set(name || (records.next().value ?? ''), count);
  }
  return counts;
}
