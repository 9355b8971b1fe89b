import { Plus } from 'lucide-react';
import { type ChangeEvent, type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { addPaths, addTypedPaths, pickFolders } from '../actions/editor.ts';
import { t } from '../bridge.ts';
import { setTyped, useEditor } from '../state/editor.ts';
import { type ListName, splitPaths } from '../state/workspace-draft.ts';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';

const LABELS = {
  members: { button: 'editor.addFolder', label: 'editor.path', hint: 'editor.pathHint' },
  extraPaths: { button: 'editor.addExtra', label: 'editor.extraPath', hint: 'editor.extraPathHint' },
  readablePaths: { button: 'editor.addReadable', label: 'editor.readablePath', hint: 'editor.readablePathHint' },
} as const;

/**
 * The footer of a path list: a folder picker, a text box for paths, and the reasons why the last paths were rejected.
 */
export function AddPath({ list }: { readonly list: ListName }): ReactNode {
  const typed = useEditor((state) => state.typed[list]);
  const rejections = useEditor((state) => state.rejections[list]);
  const labels = LABELS[list];
  const element = useRef<HTMLDivElement>(null);

  // New rows and rejections both appear at the end of the list, so the footer is scrolled into view.
  useEffect(() => {
    if (rejections) element.current?.scrollIntoView({ block: 'nearest' });
  }, [rejections]);

  function onChange({ target, nativeEvent }: ChangeEvent<HTMLTextAreaElement>): void {
    setTyped(list, target.value);
    // A pasted list is added at once. A single pasted path is not, because the user may want to extend it.
    const pasted = nativeEvent instanceof InputEvent && nativeEvent.inputType === 'insertFromPaste';
    if (pasted && splitPaths(target.value).length > 1) void addTypedPaths(list);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    void addTypedPaths(list);
  }

  return (
    <div ref={element} className="add-path">
      <Button look="link" icon={Plus} onClick={async () => addPaths(list, await pickFolders())}>
        {t(labels.button)}
      </Button>
      <textarea
        aria-label={t(labels.label)}
        placeholder={t(labels.hint)}
        spellCheck={false}
        value={typed}
        onChange={onChange}
        onKeyDown={onKeyDown}
      />
      {rejections && rejections.length > 0 && (
        <Note tone="error">
          {rejections.map((message) => (
            <p key={message}>{message}</p>
          ))}
        </Note>
      )}
    </div>
  );
}
