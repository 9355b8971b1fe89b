export const MAX_QUERY_LENGTH = 1000;

/** From a start up to, but not including, an end, in UTF-16 code units. */
export type Range = readonly [number, number];

export interface FileHit {
  /** Absolute, and spelled as on disk. */
  readonly path: string;
  /** The label of the deepest member that holds it. */
  readonly member: string;
  /** Below that member, with `/` and in NFC. Empty for the member itself. */
  readonly relativePath: string;
  readonly isDirectory: boolean;
  /** What matched, in `labelledName(hit)`. */
  readonly ranges: readonly Range[];
}

/** `engine/render/pass.cpp`: the text that a query is matched against. */
export function labelledName({ member, relativePath }: Pick<FileHit, 'member' | 'relativePath'>): string {
  return relativePath ? `${member}/${relativePath}` : member;
}

export type FilePreview = { readonly bytes: number } & (
  | { readonly kind: 'not-utf8' }
  | { readonly kind: 'text'; readonly text: string; readonly isCut: boolean }
);

export const MAX_TRANSCRIPT_HITS = 20;

/** A session that was found by something said or run in it. */
export interface TranscriptHit {
  readonly sessionId: string;
  /** Of the newest event that matches. */
  readonly seq: number;
  /** One line from around the match. */
  readonly snippet: string;
}
