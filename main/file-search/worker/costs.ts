// The costs that rank matches; the lowest total is best. Consecutive characters from the start of a name are free. The
// unit is the cost of one character of the name's length.

export const NO_MATCH = 30_000;

/**
 * The JUMP costs apply when a match skips characters. They depend on where it resumes: at the start of a later folder's
 * name, at the start of a word, or inside a word.
 */
export const JUMP_TO_FOLDER = 20;
export const JUMP_TO_WORD = 30;
export const JUMP_INTO_WORD = 90;
/** For each folder that lies between two parts of the match. */
export const FOLDER_PASSED = 6;
/**
 * The text after a term's last slash should match the file's name. These apply if part or all of it matched a folder
 * instead.
 */
export const PARTLY_IN_FOLDER = 65;
export const WHOLLY_IN_FOLDER = 120;
/** The ENDS costs apply when a match stops short of the name's end: before a dot, between words, or inside a word. */
export const ENDS_AT_DOT = 2;
export const ENDS_AT_WORD = 20;
export const ENDS_IN_WORD = 30;
/** For each folder above the entry. */
export const DEPTH = 4;
/** For a folder. This is enough to rank parser.ts above the folder parser, whose name is shorter. */
export const IS_FOLDER = 12;
