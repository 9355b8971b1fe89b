import { CircleStop } from 'lucide-react';
import { type ReactNode, useTransition } from 'react';
import { withConsent } from '../actions/consent.ts';
import { banyan, t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { toastOnFailure } from '../ui/Toasts.tsx';

/**
 * A button that stops a running item, and reads "Stopping…" until its whole process tree has exited. For a busy
 * terminal it asks first, because the terminal's row does not name the programs in it.
 */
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
