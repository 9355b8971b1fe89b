import { CircleStop } from 'lucide-react';
import { type ReactNode, useTransition } from 'react';
import { banyan, t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { reported } from '../ui/Toasts.tsx';

/** Says "Stopping…" until the whole process tree has really ended. */
export function StopButton({ id }: { readonly id: string }): ReactNode {
  const [stopping, startStopping] = useTransition();
  return (
    <Button
      small
      icon={CircleStop}
      disabled={stopping}
      onClick={() => startStopping(() => reported(banyan.running.stop({ id })))}
    >
      {t(stopping ? 'common.stopping' : 'common.stop')}
    </Button>
  );
}
