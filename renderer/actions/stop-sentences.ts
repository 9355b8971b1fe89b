import type { Language, Translate } from '../../app/messages/index.ts';
import type { RunningItem } from '../../app/sandbox.ts';
import { formatList } from '../ui/format.ts';

const MAX_COMMAND_SHOWN = 40;

function shorten(command: string): string {
  return command.length > MAX_COMMAND_SHOWN ? `${command.slice(0, MAX_COMMAND_SHOWN)}…` : command;
}

/** Returns a sentence that says how many terminals will restart, or '' if `running` has no terminal. */
export function restartSentence(running: readonly RunningItem[], t: Translate): string {
  const count = running.filter(({ kind }) => kind === 'terminal').length;
  return count > 0 ? t('change.restarts', { count }) : '';
}

/** Returns sentences that say which terminals and commands a commit of the member set will restart or stop. */
export function stopSentences(
  running: readonly RunningItem[],
  restartsTerminals: boolean,
  language: Language,
  t: Translate,
): string[] {
  const commands = running.filter(({ kind }) => kind !== 'terminal').map((item) => shorten(item.label));
  return [
    restartsTerminals ? restartSentence(running, t) : '',
    commands.length > 0
      ? t('running.stopsCommands', { count: commands.length, names: formatList(commands, language, t) })
      : '',
  ].filter(Boolean);
}
