// A match costs nothing while it runs on from the start of a name. These are the prices of everything else, in units
// of one character of the name's length.

export const NO_MATCH = 30_000;

export const JUMP_TO_FOLDER = 20;
export const JUMP_TO_WORD = 30;
export const JUMP_INTO_WORD = 90;
/** A folder that lies between two parts of the match. */
export const FOLDER_PASSED = 6;
/** What follows a term's last slash is meant for the name: part of it, or all of it, matched a folder instead. */
export const PARTLY_IN_FOLDER = 65;
export const WHOLLY_IN_FOLDER = 120;
export const ENDS_AT_DOT = 2;
export const ENDS_AT_WORD = 20;
export const ENDS_IN_WORD = 30;
/** For each folder above the entry. */
export const DEPTH = 4;
/** Enough that `parser` means parser.ts before the folder parser, whose name is shorter. */
export const IS_FOLDER = 12;
