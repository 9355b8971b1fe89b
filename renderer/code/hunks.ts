export interface DiffLine {
  readonly kind: 'added' | 'removed' | 'same';
  readonly text: string;
  /** Its number in the old file, unless it was added. */
  readonly before?: number;
  /** Its number in the new file, unless it was removed. */
  readonly after?: number;
  /** It ends its file without a line break. */
  readonly isUnterminated?: boolean;
}

export type Hunk = readonly DiffLine[];

/** Reads one file's unified hunks. Whatever precedes the first, such as file headers, is passed over. */
export function parseHunks(diff: string): Hunk[] {
  const hunks: DiffLine[][] = [];
  let before = 0;
  let after = 0;
  for (const line of diff.split(/\r?\n/)) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    const hunk = hunks.at(-1);
    const last = hunk?.at(-1);
    const text = line.slice(1);
    if (header) {
      before = Number(header[1]);
      after = Number(header[2]);
      hunks.push([]);
    } else if (line[0] === '+') hunk?.push({ kind: 'added', text, after: after++ });
    else if (line[0] === '-') hunk?.push({ kind: 'removed', text, before: before++ });
    else if (line[0] === ' ') hunk?.push({ kind: 'same', text, before: before++, after: after++ });
    else if (line[0] === '\\' && last) hunk?.splice(-1, 1, { ...last, isUnterminated: true });
  }
  return hunks;
}

/** As many hunks as hold `limit` lines, the last of them cut short. */
export function firstLines(hunks: readonly Hunk[], limit: number): Hunk[] {
  let remaining = limit;
  return hunks.flatMap((hunk) => {
    const part = remaining >= hunk.length ? hunk : hunk.slice(0, remaining);
    remaining -= part.length;
    return part.length > 0 ? [part] : [];
  });
}
