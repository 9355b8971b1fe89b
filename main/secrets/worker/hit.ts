/** The position of a secret in a text. A hit with an empty name is removed from the text, with no mask in its place. */
export interface Hit {
  readonly start: number;
  readonly end: number;
  readonly name: string;
}

/** Sorts hits, and merges those that overlap. */
export function mergeHits(hits: readonly Hit[]): Hit[] {
  const result: Hit[] = [];
  for (const hit of hits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (!last || hit.start >= last.end) result.push(hit);
    else
      result[result.length - 1] = { start: last.start, end: Math.max(last.end, hit.end), name: last.name || hit.name };
  }
  return result;
}
