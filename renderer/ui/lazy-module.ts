import { createStore, type StoreApi, useStore } from 'zustand';
import { showErrorToast } from './Toasts.tsx';

/** A module that is kept out of the start-up bundle. The first call starts loading it. */
type LazyModule<Module> = () => StoreApi<{ readonly module?: Module }>;

export function lazyModule<Module>(load: () => Promise<Module>): LazyModule<Module> {
  let store: ReturnType<LazyModule<Module>> | undefined;
  return () => {
    store ??= createStore((set) => {
      load().then(
        (module) => set({ module }),
        (error: unknown) => showErrorToast(String(error)),
      );
      return {};
    });
    return store;
  };
}

/**
 * Returns a lazy module, or undefined until it has loaded. Suspense is not used because it holds its fallback for 300
 * ms, which is longer than the load.
 */
export function useLazyModule<Module>(module: LazyModule<Module>): Module | undefined {
  return useStore(module()).module;
}
