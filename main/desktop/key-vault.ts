import { safeStorage } from 'electron';
import type { KeyVault } from '../agent/providers/providers.ts';

export const keyVault: KeyVault = {
  // On Linux without a keyring, Chromium "encrypts" with a password that is in its source.
  isReal: () =>
    (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text') &&
    safeStorage.isEncryptionAvailable(),
  seal: (key) => safeStorage.encryptString(key).toString('base64'),
  open(sealed) {
    try {
      return safeStorage.decryptString(Buffer.from(sealed, 'base64'));
    } catch {
      // The provider will reject the empty key, and that error asks for a new one.
      return undefined;
    }
  },
};
