import {
  type Announcements,
  closestCenter,
  DndContext,
  type DraggableSyntheticListeners,
  type Modifier,
  PointerSensor,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { SortableContext, useSortable, verticalListSortingStrategy } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import type { CSSProperties, ReactNode } from 'react';
import { t } from '../bridge.ts';

/** A drag starts only after a few pixels, so that a click with an unsteady hand is still a click. */
const POINTER = { activationConstraint: { distance: 5 } };
const VERTICAL: Modifier[] = [({ transform }) => ({ ...transform, x: 0 })];

interface SortableProps {
  readonly ids: string[];
  readonly onMove: (id: string, to: number) => void;
  readonly children: ReactNode;
}

/** Lets the user reorder rows by dragging. Each list provides its own keyboard shortcuts for reordering. */
export function Sortable({ ids, onMove, children }: SortableProps): ReactNode {
  const announcements: Announcements = {
    onDragStart: () => t('common.dragStart'),
    onDragOver: ({ over }) =>
      over ? t('common.dragOver', { position: ids.indexOf(String(over.id)) + 1, total: ids.length }) : undefined,
    onDragEnd: () => t('common.dragEnd'),
    onDragCancel: () => t('common.dragCancel'),
  };
  return (
    <DndContext
      sensors={useSensors(useSensor(PointerSensor, POINTER))}
      collisionDetection={closestCenter}
      modifiers={VERTICAL}
      accessibility={{ announcements, screenReaderInstructions: { draggable: '' }, container: document.body }}
      onDragEnd={({ active, over }) => {
        if (over && over.id !== active.id) onMove(String(active.id), ids.indexOf(String(over.id)));
      }}
    >
      <SortableContext items={ids} strategy={verticalListSortingStrategy}>
        {children}
      </SortableContext>
    </DndContext>
  );
}

interface SortableRow {
  /** Props for the element that moves. */
  readonly row: {
    readonly ref: (element: HTMLElement | null) => void;
    readonly style: CSSProperties;
    readonly 'data-dragging': boolean;
  };
  /** Props for the drag handle. */
  readonly handle: DraggableSyntheticListeners;
}

export function useSortableRow(id: string): SortableRow {
  const { setNodeRef, transform, transition, isDragging, listeners } = useSortable({ id });
  const style = { transform: CSS.Translate.toString(transform), transition };
  return { row: { ref: setNodeRef, style, 'data-dragging': isDragging }, handle: listeners };
}
