import type { ToolResult } from '../../app/agent.ts';
import type { Language, Translate } from '../../app/messages/index.ts';
import type { CommandResult, LoggedEvent, Session } from '../../app/session.ts';
import { plainLines } from '../state/transcript/output.ts';
import { type Row, rowsOf } from '../state/transcript/rows.ts';
import { inputText, readCall } from '../state/transcript/tool-call.ts';
import { formatTime } from '../ui/format.ts';

/** Paragraphs. What is not text is left out. */
type Blocks = readonly (string | false | undefined)[];

/** More backticks than any run of them in the text, so that it cannot end its own block. */
function ticksFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function fenced(text: string, language = 'text'): string {
  const fence = ticksFor(text, 3);
  return text && `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

function inline(text: string): string {
  const ticks = ticksFor(text, 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return ticks + padding + text.replace(/[\r\n]+/g, ' ') + padding + ticks;
}

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>#&~]/g, '\\$&');
const remark = (text: string): string => `*${escaped(text.trim().replace(/\s+/g, ' '))}*`;

function resultBlocks(result: CommandResult | ToolResult | undefined, showsOutput: boolean, t: Translate): Blocks {
  if (!result) return [remark(t('tool.running'))];
  const { outcome, exitCode, output } = result;
  const hasEnded = outcome === 'exited' || outcome === 'done';
  return [
    (showsOutput || !hasEnded) && fenced(plainLines(output).join('\n')),
    'change' in result && result.change && fenced(result.change.diff, 'diff'),
    exitCode ? remark(t('transcript.exitCode', { code: exitCode })) : !hasEnded && remark(t(`transcript.${outcome}`)),
    'message' in result && result.message && remark(result.message),
  ];
}

function toolBlocks({ event: { name, input }, result }: Extract<Row, { kind: 'tool' }>, t: Translate): Blocks {
  const call = readCall(name, input);
  const ending = resultBlocks(result, !call?.isPath, t);
  if (!call) return [`**${escaped(t('tool.other', { name }))}**`, fenced(inputText(input), 'json'), ...ending];
  const verb = `**${t(`tool.${call.tool}.${result?.outcome === 'done' ? 'done' : 'asked'}`)}**`;
  return call.tool === 'shell'
    ? [verb, fenced(call.subject, 'sh'), ...ending]
    : [`${verb} ${inline(call.subject)}`, ...ending];
}

function blocksOf(row: Row, t: Translate): Blocks {
  switch (row.kind) {
    case 'user':
      return [
        `## ${t('transcript.you')}`,
        // Quoted, so that a heading or an open fence in it cannot swallow the rest.
        row.event.text.replace(/^/gm, '> '),
        row.event.attachments.map(({ path }) => `- ${inline(path)}`).join('\n'),
      ];
    case 'command':
      return [`## ${t('export.command')}`, fenced(row.event.command, 'sh'), ...resultBlocks(row.result, true, t)];
    case 'assistant':
      return row.event.parts.map(({ type, text }) => type === 'text' && withFenceClosed(text.trim()));
    case 'tool':
      return toolBlocks(row, t);
    case 'approval': {
      const { request } = row.event;
      const answer = row.answer ? (row.answer.isAllowed ? 'allowed' : 'denied') : 'unanswered';
      return [
        remark(t(`approval.${answer}`, { what: t(`approval.${request.kind}.what`) })),
        request.kind === 'folder' && inline(request.path),
        ...(request.kind === 'command' ? [fenced(request.command, 'sh')] : []),
        ...(request.kind === 'command' && answer === 'allowed' ? resultBlocks(row.result, true, t) : []),
      ];
    }
    case 'compaction':
      return [remark(t('context.compacted'))];
    case 'turn-end': {
      const { outcome, fault } = row.event;
      return [outcome !== 'done' && remark(fault?.message ?? t(`transcript.${outcome}`))];
    }
    default:
      return [];
  }
}

/** A reply that was stopped may end inside a code block. */
function withFenceClosed(text: string): string {
  let open: string | undefined;
  for (const [, fence = '', rest = ''] of text.matchAll(/^(`{3,}|~{3,})(.*)$/gm)) {
    if (open === undefined) open = rest.includes('`') ? undefined : fence;
    else if (fence.startsWith(open) && rest.trim() === '') open = undefined;
  }
  return open === undefined ? text : `${text}\n${open}`;
}

interface Heading extends Pick<Session, 'title' | 'directory' | 'createdAt'> {
  readonly workspace: string;
}

/** What was said and done. The context, the reasoning and the content of files that were read are left out. */
export function sessionMarkdown(
  { title, workspace, directory, createdAt }: Heading,
  events: readonly LoggedEvent[],
  language: Language,
  t: Translate,
): string {
  const facts = [
    t('export.workspace', { name: escaped(workspace) }),
    t('export.directory', { path: inline(directory) }),
    t('export.started', { time: formatTime(createdAt, language) }),
  ];
  let isAgentSpeaking = false;
  const body = rowsOf(events).flatMap((row): Blocks => {
    const heading = !isAgentSpeaking && (row.kind === 'assistant' || row.kind === 'tool');
    isAgentSpeaking = heading || (isAgentSpeaking && row.kind !== 'user' && row.kind !== 'command');
    return [heading && `## ${t('export.agent')}`, ...blocksOf(row, t)];
  });
  const blocks = [`# ${escaped(title)}`, facts.map((fact) => `- ${fact}`).join('\n'), ...body];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
