/** Whatever draws as nothing or as a plain space, or moves its neighbours. U+2800 is the blank Braille cell. */
const HIDDEN = /([\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\S ])/u;

export interface Piece {
  readonly text: string;
  /** It names a character instead of being it. */
  readonly isEscape: boolean;
}

function escapeCharacter(character: string): string {
  if (character === '\n') return '↵\n';
  if (character === '\t') return '⇥';
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Text in which every character can be seen. */
export function revealHiddenCharacters(text: string): Piece[] {
  return text
    .split(HIDDEN)
    .map((part, index) =>
      index % 2 ? { text: escapeCharacter(part), isEscape: true } : { text: part, isEscape: false },
    );
}
