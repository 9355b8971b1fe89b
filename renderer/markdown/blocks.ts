const FENCE = /^([ \t]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?!.*`)|~{3,})(.*)/;
const LIST_ITEM = /^ {0,3}([-+*]|\d{1,9}[.)])(\s|$)/;
const DEFINITION = /^ {0,3}\[[^\]]+\]:\s/;
/** A fence that is indented this much more than the one which opened the block is part of the code. */
const CODE_INDENT = 4;

/**
 * Cuts Markdown where the parts read the same apart as together: at an unindented line after a blank one, outside
 * code and lists. As a response grows, only its last part changes, so only that is parsed again.
 */
export function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  let block = '';
  let fence: { readonly indent: number; readonly marks: string } | undefined;
  let afterBlank = false;
  let inList = false;
  for (const line of text.split(/(?<=\n)/)) {
    const [, lead = '', marks, info = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      const isBare = (lead + info).trim() === '' && lead.length < fence.indent + CODE_INDENT;
      if (isBare && marks?.startsWith(fence.marks)) fence = undefined;
    } else {
      // A link's or a footnote's definition serves the whole text.
      if (DEFINITION.test(line)) return [text];
      const isItem = LIST_ITEM.test(line);
      if (afterBlank && /^\S/.test(line) && !(inList && isItem)) {
        blocks.push(block);
        block = '';
        inList = false;
      }
      inList ||= isItem;
      if (marks) fence = { indent: lead.length, marks };
    }
    afterBlank = /^[ \t\r\n]*$/.test(line);
    block += line;
  }
  return [...blocks, block];
}
