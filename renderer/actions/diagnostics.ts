import { banyan, t } from '../bridge.ts';
import { showErrorToast, showSuccessToast, toastOnFailure } from '../ui/Toasts.tsx';

export async function copyDiagnostics(): Promise<void> {
  const result = await banyan.desktop.copyDiagnostics();
  if (result.ok) showSuccessToast(t('command.diagnosticsCopied'));
  else showErrorToast(result.message);
}

export function showLog(): Promise<void> {
  return toastOnFailure(banyan.desktop.showLog());
}
