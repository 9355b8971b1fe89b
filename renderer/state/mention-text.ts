// A mention is plain text, `@engine/render/pass.cpp`, so that it is edited, undone, stored and queued like any other.
import { type FileHit, labelledName } from '../../app/search.ts';

/** An `@` that is not the middle of an address, and what follows it up to the caret. Chinese needs no space before it. */
const BEING_TYPED = /(?<![\w.%+/@＠-])[@＠](?:[^\s@＠，；！？]|(?<=\/)@)*$/;
/** What would make a mention the beginning of some other path. */
const PATH_CONTINUES = /^(?:[\w/-]|\.\w)/;
const LOOK_BACK = 400;

export interface TypedMention {
  /** Where its `@` is. */
  readonly start: number;
  readonly query: string;
}

export function mentionBefore(text: string, caret: number): TypedMention | undefined {
  const typed = BEING_TYPED.exec(text.slice(Math.max(0, caret - LOOK_BACK), caret))?.[0];
  return typed === undefined ? undefined : { start: caret - typed.length, query: typed.slice(1) };
}

export type Mentioned = Omit<FileHit, 'ranges'>;

export function mentionOf(hit: Mentioned): string {
  return `@${labelledName(hit)}${hit.isDirectory ? '/' : ''}`;
}

/** The paths of the `pathsByMention` mentions that the text still has, whole, in its order. */
export function pathsMentioned(text: string, pathsByMention: Readonly<Record<string, string>>): string[] {
  const longestFirst = Object.entries(pathsByMention).sort(([a], [b]) => b.length - a.length);
  const paths = [...text.matchAll(/@/g)].flatMap(({ index }) => {
    const [mention, path] = longestFirst.find(([known]) => text.startsWith(known, index)) ?? [];
    if (mention === undefined || path === undefined) return [];
    const rest = text.slice(index + mention.length);
    return PATH_CONTINUES.test(rest) || (mention.endsWith('/') && /^\p{L}/u.test(rest)) ? [] : [path];
  });
  return [...new Set(paths)];
}
