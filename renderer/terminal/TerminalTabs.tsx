import { SquareTerminal, X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useEffect, useRef } from 'react';
import { memberLabels } from '../../app/member-set.ts';
import { baseName, samePath } from '../../app/paths.ts';
import type { TerminalInfo } from '../../app/terminal.ts';
import type { Member } from '../../app/workspace.ts';
import { t } from '../bridge.ts';
import { IconButton } from '../ui/Button.tsx';
import { closeTerminal, showTerminal, toggleMaximised } from './store.ts';

interface TabLabel {
  readonly name: string;
  /** From the second tab in the same member. */
  readonly number?: number;
}

function tabLabels(terminals: readonly TerminalInfo[], members: readonly Member[]): TabLabel[] {
  const labels = memberLabels(members);
  const names = terminals.map(
    ({ cwd }) => labels[members.findIndex(({ path }) => samePath(path, cwd))] ?? baseName(cwd),
  );
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return { name, number: earlier > 0 ? earlier + 1 : undefined };
  });
}

interface TabProps {
  readonly terminal: TerminalInfo;
  readonly label: TabLabel;
  readonly shown: boolean;
}

function Tab({ terminal, label, shown }: TabProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = element.current;
    if (!shown || !tab?.parentElement) return;
    const observer = new ResizeObserver(() => tab.scrollIntoView({ block: 'nearest', inline: 'nearest' }));
    observer.observe(tab.parentElement);
    return () => observer.disconnect();
  }, [shown]);
  return (
    <div ref={element} className="tab" data-shown={shown}>
      <Tabs.Trigger
        value={terminal.id}
        className="tab-main"
        title={terminal.cwd}
        onClick={() => showTerminal(terminal)}
        onDoubleClick={toggleMaximised}
        onAuxClick={({ button }) => button === 1 && closeTerminal(terminal)}
        onKeyDown={({ key }) => key === 'Delete' && closeTerminal(terminal)}
        aria-keyshortcuts="Delete"
      >
        <SquareTerminal />
        <span className="clip">{label.name}</span> {label.number}{' '}
        {terminal.state === 'exited' && <span className="faint">{t('terminal.exited')}</span>}
      </Tabs.Trigger>
      {/* For the pointer alone: a tab list may hold nothing but tabs. */}
      <IconButton
        icon={X}
        label={t('terminal.close')}
        className="tab-close"
        tabIndex={-1}
        aria-hidden
        onClick={() => closeTerminal(terminal)}
      />
    </div>
  );
}

interface TerminalTabsProps {
  readonly terminals: readonly TerminalInfo[];
  readonly members: readonly Member[];
  readonly shownId: string | undefined;
}

export function TerminalTabs({ terminals, members, shownId }: TerminalTabsProps): ReactNode {
  const labels = tabLabels(terminals, members);
  return (
    <Tabs.List
      className="tabs"
      aria-label={t('terminal.drawer')}
      onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
    >
      {terminals.map((terminal, index) => (
        <Tab key={terminal.id} terminal={terminal} label={labels[index] as TabLabel} shown={terminal.id === shownId} />
      ))}
    </Tabs.List>
  );
}
