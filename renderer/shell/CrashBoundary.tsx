import { Component, type ReactNode } from 'react';
import { t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';

interface State {
  readonly crash?: string;
}

/** An error boundary that offers a reload. Without it, a rendering bug would leave a blank window. */
export class CrashBoundary extends Component<{ readonly children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { crash: String(error) };
  }

  override render(): ReactNode {
    if (this.state.crash === undefined) return this.props.children;
    return (
      <div className="splash" role="alert">
        <h1>{t('crash.title')}</h1>
        <p>{t('crash.body')}</p>
        <code>{this.state.crash}</code>
        <Button look="primary" onClick={() => location.reload()}>
          {t('crash.reload')}
        </Button>
      </div>
    );
  }
}
