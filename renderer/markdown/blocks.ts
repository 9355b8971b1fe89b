const FENCE = /^([ \t]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?!.*`)|~{3,})(.*)/;
const LIST_ITEM = /^ {0,3}([-+*]|\d{1,9}[.)])(\s|$)/;
const DEFINITION = /^ {0,3}\[[^\]]+\]:\s/;
/** A fence that is indented this much more than the one which opened the block is part of the code. */
const CODE_INDENT = 4;

interface Fence {
  /** Its indent, or the marker of its list item. */
  readonly lead: string;
  readonly marks: string;
  readonly info: string;
}

function fenceIn(line: string): Fence | undefined {
  const [, lead = '', marks, info = ''] = FENCE.exec(line) ?? [];
  return marks ? { lead, marks, info: info.trim() } : undefined;
}

function closes(line: string, open: Fence): boolean {
  const fence = fenceIn(line);
  if (!fence || fence.info || fence.lead.trim()) return false;
  return fence.marks.startsWith(open.marks) && fence.lead.length < open.lead.length + CODE_INDENT;
}

/**
 * Cuts Markdown where the parts read the same apart as together: around unindented code, and at an unindented line
 * after a blank one, outside code and lists. As a response grows, only its last part changes and is parsed again.
 */
export function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  let block = '';
  let open: Fence | undefined;
  let mayCut = false;
  let inList = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (open) {
      mayCut = open.lead === '';
      if (closes(line, open)) open = undefined;
    } else {
      // A link's or a footnote's definition serves the whole text.
      if (DEFINITION.test(line)) return [text];
      const isItem = LIST_ITEM.test(line);
      open = fenceIn(line);
      if (block && (open?.lead === '' || (mayCut && /^\S/.test(line) && !(inList && isItem)))) {
        blocks.push(block);
        block = '';
        inList = false;
      }
      inList ||= isItem;
      mayCut = /^[ \t\r\n]*$/.test(line);
    }
    block += line;
  }
  return [...blocks, block];
}

/** The code of a block that is nothing else. Such blocks are the longest that a model writes, and need no parser. */
export function codeIn(block: string): { readonly code: string; readonly language: string } | undefined {
  const [first = '', ...lines] = block.replace(/\r?\n$/, '').split(/\r?\n/);
  const open = fenceIn(first);
  if (open?.lead !== '') return undefined;
  const end = lines.findIndex((line) => closes(line, open));
  if (end >= 0 && lines.slice(end + 1).some((line) => line.trim())) return undefined;
  return { code: (end < 0 ? lines : lines.slice(0, end)).join('\n'), language: open.info.replace(/\s.*/, '') };
}
