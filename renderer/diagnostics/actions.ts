import { banyan, t } from '../bridge.ts';
import { reported, showDone, showProblem } from '../ui/Toasts.tsx';

export async function copyDiagnostics(): Promise<void> {
  const result = await banyan.desktop.copyDiagnostics();
  if (result.ok) showDone(t('command.diagnosticsCopied'));
  else showProblem(result.message);
}

export function showLog(): Promise<void> {
  return reported(banyan.desktop.showLog());
}
