import { createStore, type StoreApi, useStore } from 'zustand';
import { showErrorToast } from './Toasts.tsx';

/** A module that start-up should not pay for. The first call begins to load it. */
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

/** Undefined until it is there. Suspense would hold its fallback for 300 ms, which is longer than the load. */
export function useLazyModule<Module>(module: LazyModule<Module>): Module | undefined {
  return useStore(module()).module;
}
