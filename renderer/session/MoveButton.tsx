import type { ReactNode } from 'react';
import type { Session } from '../../app/session.ts';
import { t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { openMenu } from '../ui/Menu.tsx';
import { moveEntries } from './menus.ts';

export function MoveButton({ session }: { readonly session: Session }): ReactNode {
  return (
    <Button small aria-haspopup="menu" onClick={(event) => openMenu(event, moveEntries(session))}>
      {t('session.move')}
    </Button>
  );
}
