import { CircleStop } from 'lucide-react';
import { type ReactNode, useTransition } from 'react';
import { withConsent } from '../actions/consent.ts';
import { banyan, t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { toastOnFailure } from '../ui/Toasts.tsx';

/** Asks first for a busy terminal, whose row does not name what runs in it. Says "Stopping…" until the whole process tree has really ended. */
export function StopButton({ id }: { readonly id: string }): ReactNode {
  const [stopping, startStopping] = useTransition();
  return (
    <Button
      small
      icon={CircleStop}
      disabled={stopping}
      onClick={() =>
        startStopping(() => toastOnFailure(withConsent((stopRunning) => banyan.running.stop({ id, stopRunning }))))
      }
    >
      {t(stopping ? 'common.stopping' : 'common.stop')}
    </Button>
  );
}
