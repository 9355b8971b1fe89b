import './shell.css';
import { FolderPlus } from 'lucide-react';
import { type ReactNode, useDeferredValue, useEffect } from 'react';
import { t } from '../bridge.ts';
import { Changes } from '../changes/Changes.tsx';
import { Shortcuts } from '../commands/Shortcuts.tsx';
import { Composer } from '../composer/Composer.tsx';
import { StoreNotice } from '../diagnostics/StoreNotice.tsx';
import { useIsDropTarget } from '../drop/drops.ts';
import { Editor } from '../editor/Editor.tsx';
import { Header } from '../header/Header.tsx';
import { usePlace } from '../model/selection.ts';
import { checkSandbox } from '../model/store.ts';
import { Palette } from '../palette/Palette.tsx';
import { SandboxDialog } from '../sandbox/SandboxDialog.tsx';
import { Settings } from '../settings/Settings.tsx';
import { Sidebar } from '../sidebar/Sidebar.tsx';
import { Drawer } from '../terminal/Drawer.tsx';
import { Transcript } from '../transcript/Transcript.tsx';
import { Confirm } from '../ui/Confirm.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Toasts } from '../ui/Toasts.tsx';
import { FirstRun } from './FirstRun.tsx';

function Main(): ReactNode {
  const place = usePlace();
  const dropping = useIsDropTarget('window');
  return (
    <main className="main">
      {place.workspace || place.session ? (
        <>
          <Header {...place} />
          <Transcript key={place.session?.id} {...place} />
          <Composer {...place} />
          <Drawer {...place} />
        </>
      ) : (
        <FirstRun />
      )}
      {dropping && (
        <div className="drop-veil">
          <FolderPlus />
          {t('drop.create')}
        </div>
      )}
    </main>
  );
}

export function App(): ReactNode {
  // The first frame has only the top of the sidebar. The rest is drawn at once, but gives way to clicks and keys.
  const isWhole = useDeferredValue(true, false);
  useEffect(() => {
    if (isWhole) void checkSandbox();
  }, [isWhole]);
  return (
    <>
      <Sidebar isWhole={isWhole} />
      {isWhole && <Rest />}
    </>
  );
}

function Rest(): ReactNode {
  return (
    <>
      <Main />
      <Changes />
      <Editor />
      <SandboxDialog />
      <Settings />
      <Palette />
      <Shortcuts />
      <StoreNotice />
      <Confirm />
      <Menu />
      <Toasts />
    </>
  );
}
