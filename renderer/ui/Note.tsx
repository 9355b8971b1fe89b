import { CircleAlert, Info, type LucideIcon, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../bridge.ts';
import { IconButton } from './Button.tsx';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert } as const;

interface NoteProps {
  readonly tone: keyof typeof ICONS;
  readonly icon?: LucideIcon;
  readonly children: ReactNode;
  /** Buttons for the next step. */
  readonly action?: ReactNode;
  readonly onDismiss?: () => void;
}

/** An inline message: information, a warning or an error. */
export function Note({ tone, icon: Icon = ICONS[tone], children, action, onDismiss }: NoteProps): ReactNode {
  return (
    <div className="note" data-tone={tone} role={tone === 'error' ? 'alert' : 'note'}>
      <Icon />
      <div className="note-body">
        <div className="note-text">{children}</div>
        {action && <div className="note-actions">{action}</div>}
      </div>
      {onDismiss && <IconButton icon={X} label={t('common.dismiss')} onClick={onDismiss} />}
    </div>
  );
}
