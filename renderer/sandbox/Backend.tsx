import { Shield, ShieldAlert, ShieldCheck } from 'lucide-react';
import { type ReactNode, useState, useTransition } from 'react';
import type { Result } from '../../app/failure.ts';
import type { SandboxStatus } from '../../app/sandbox.ts';
import { banyan, t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';
import { FolderPermissions } from './FolderPermissions.tsx';

/** A note that gives the state of the sandbox in one sentence. */
export function SandboxStatusNote({
  status,
  action,
}: {
  readonly status: SandboxStatus;
  readonly action?: ReactNode;
}): ReactNode {
  if (status.state === 'checking')
    return (
      <Note tone="info" icon={Shield}>
        {t('status.checkingBody')}
      </Note>
    );
  if (status.state === 'ready') {
    return (
      <Note tone="info" icon={ShieldCheck}>
        {t('status.readyBody', { backend: t(`backend.${status.backend}`) })}
      </Note>
    );
  }
  return (
    <Note tone="warning" icon={ShieldAlert} action={action}>
      {status.state === 'unavailable'
        ? t('status.unavailableBody')
        : t('status.consentBody', { backend: t(`backend.${status.backend}`) })}
    </Note>
  );
}

/** The part of the Sandbox dialog that says which backend is in use, why a better one is not, and what its gaps are. */
export function Backend({ status }: { readonly status: SandboxStatus }): ReactNode {
  const [error, setError] = useState<string>();
  const [waiting, startWaiting] = useTransition();
  if (status.state === 'checking') return <SandboxStatusNote status={status} />;
  const backend = status.state === 'unavailable' ? undefined : t(`backend.${status.backend}`);

  function update(call: () => Promise<Result<SandboxStatus>>): void {
    startWaiting(async () => {
      const result = await call();
      if (result.ok) useAppState.setState({ sandbox: result.value });
      setError(result.ok ? undefined : result.message);
    });
  }

  return (
    <>
      <SandboxStatusNote status={status} />
      {status.errors.map(({ cause, remedy }) => (
        <div key={cause} className="backend-error">
          <p>{cause}</p>
          <p className="backend-remedy">{remedy}</p>
        </div>
      ))}
      {status.state !== 'unavailable' && status.gaps.length > 0 && (
        <details className="gaps" open={status.state === 'needs-consent'}>
          <summary className="sandbox-heading">{t('status.gaps', { backend })}</summary>
          <ul>
            {status.gaps.map((gap) => (
              <li key={gap}>{t(`gap.${gap}`)}</li>
            ))}
          </ul>
        </details>
      )}
      {error && <Note tone="error">{error}</Note>}
      {(status.state !== 'ready' || status.errors.length > 0) && (
        <div className="backend-actions">
          {status.state === 'needs-consent' && (
            <Button look="primary" disabled={waiting} onClick={() => update(() => banyan.sandbox.acceptGaps())}>
              {t('status.accept', { backend })}
            </Button>
          )}
          <Button disabled={waiting} onClick={() => update(() => banyan.sandbox.recheck())}>
            {t('status.recheck')}
          </Button>
        </div>
      )}
      <FolderPermissions />
    </>
  );
}
