import type { Language, Translate } from '../../app/messages/index.ts';
import type { RunningItem } from '../../app/sandbox.ts';
import { formatList } from '../ui/format.ts';

const MAX_COMMAND_SHOWN = 40;

export function shorten(command: string): string {
  return command.length > MAX_COMMAND_SHOWN ? `${command.slice(0, MAX_COMMAND_SHOWN)}…` : command;
}

export function ofSession(running: readonly RunningItem[], id: string): RunningItem[] {
  return running.filter(({ sessionId }) => sessionId === id);
}

/** What a commit does to this live work. */
export function stopSentences(
  running: readonly RunningItem[],
  restartsTerminals: boolean,
  language: Language,
  t: Translate,
): string[] {
  const commands = running.filter(({ kind }) => kind !== 'terminal').map((item) => shorten(item.label));
  const terminals = running.length - commands.length;
  return [
    restartsTerminals && terminals > 0 && t('change.restarts', { count: terminals }),
    commands.length > 0 &&
      t('running.stopsCommands', { count: commands.length, names: formatList(commands, language, t) }),
  ].filter((sentence) => sentence !== false);
}
