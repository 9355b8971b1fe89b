// How text becomes the index's tokens. Chinese and Japanese have no spaces, and FTS5's trigram tokenizer cannot find
// their words of one or two characters. So each such character is a token together with the next, if there is one.
import { textOf } from '../../app/events/content.ts';
import type { SessionEvent } from '../../app/events/events.ts';

const UNSPACED = '[[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}]&&\\p{L}]';
const TOKEN = new RegExp(`${UNSPACED}(?=(${UNSPACED})?)|[[\\p{L}\\p{N}\\p{M}]--${UNSPACED}]+`, 'gv');
const ENDS_IN_PAIR = new RegExp(`${UNSPACED}{2}$`, 'v');
const ENDS_IN_TOKEN = /[\p{L}\p{N}\p{M}]$/u;

/** What can be found in an event: a message, a reply or a command. Output and reasoning are left out. */
export function passageOf(event: SessionEvent): string {
  switch (event.type) {
    case 'user':
      return textOf(event.content);
    case 'command':
      return event.command;
    case 'assistant':
      return textOf(event.content, 'text', '\n');
    case 'tool-call':
      return event.kind === 'execute' ? event.title : '';
    default:
      return '';
  }
}

export function tokensOf(text: string): string[] {
  return Array.from(text.toLowerCase().matchAll(TOKEN), ([token, next = '']) => token + next);
}

/** An FTS5 query. Tokens are letters and digits only, so nothing that the user types is syntax. Empty if there are none. */
export function matchExpression(words: readonly string[]): string {
  return words
    .flatMap((word) => {
      const tokens = tokensOf(word);
      if (tokens.length === 0) return [];
      // The last pair already holds the last character, which in the text may be paired with whatever follows.
      if (ENDS_IN_PAIR.test(word)) return `"${tokens.slice(0, -1).join(' ')}"`;
      return `"${tokens.join(' ')}"${ENDS_IN_TOKEN.test(word) ? '*' : ''}`;
    })
    .join(' ');
}
