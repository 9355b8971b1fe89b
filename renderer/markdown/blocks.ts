const FENCE = /^([ \t]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?!.*`)|~{3,})(.*)/;
const LIST_ITEM = /^ {0,3}([-+*]|\d{1,9}[.)])(\s|$)/;
const DEFINITION = /^ {0,3}\[[^\]]+\]:\s/;
/** A fence that is indented this much more than the opening fence is part of the code. */
const CODE_INDENT = 4;

interface Fence {
  /** What precedes the fence on its line: the indent, or a list marker. */
  readonly prefix: string;
  readonly marks: string;
  readonly info: string;
}

function parseFence(line: string): Fence | undefined {
  const [, prefix = '', marks, info = ''] = FENCE.exec(line) ?? [];
  return marks ? { prefix, marks, info: info.trim() } : undefined;
}

function closes(line: string, open: Fence): boolean {
  const fence = parseFence(line);
  if (!fence || fence.info || fence.prefix.trim()) return false;
  return fence.marks.startsWith(open.marks) && fence.prefix.length < open.prefix.length + CODE_INDENT;
}

/**
 * Splits Markdown into blocks that render the same separately as together, so that only the last block is parsed again
 * while a response streams in. It splits around unindented code blocks, and at an unindented line after a blank one,
 * outside code and lists.
 */
export function splitIntoBlocks(text: string): string[] {
  const blocks: string[] = [];
  let block = '';
  let open: Fence | undefined;
  let maySplit = false;
  let inList = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (open) {
      maySplit = open.prefix === '';
      if (closes(line, open)) open = undefined;
    } else {
      // A link or footnote definition applies to the whole text, so the text cannot be split.
      if (DEFINITION.test(line)) return [text];
      const isItem = LIST_ITEM.test(line);
      open = parseFence(line);
      if (block && (open?.prefix === '' || (maySplit && /^\S/.test(line) && !(inList && isItem)))) {
        blocks.push(block);
        block = '';
        inList = false;
      }
      inList ||= isItem;
      maySplit = /^[ \t\r\n]*$/.test(line);
    }
    block += line;
  }
  return [...blocks, block];
}

/**
 * Returns the code of a block that is only a fenced code block. These are the longest blocks that a model writes, and
 * they need no parser.
 */
export function parseCodeOnlyBlock(block: string): { readonly code: string; readonly language: string } | undefined {
  const [first = '', ...lines] = block.replace(/\r?\n$/, '').split(/\r?\n/);
  const open = parseFence(first);
  if (open?.prefix !== '') return undefined;
  const end = lines.findIndex((line) => closes(line, open));
  if (end >= 0 && lines.slice(end + 1).some((line) => line.trim())) return undefined;
  return { code: (end < 0 ? lines : lines.slice(0, end)).join('\n'), language: open.info.replace(/\s.*/, '') };
}
