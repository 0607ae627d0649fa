import { type ComponentType, createContext } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { Reference } from '../../core/api/records.ts';

export interface AddingProps {
  entity: EntityView;
  /** What the person searched for. */
  text: string;
  onAdded: (added: Reference) => void;
  onClose: () => void;
  /** Called with 1 and -1, so that the picker's own form waits for the answer. */
  onBusy: (change: number) => void;
}

/** What adds a record for a picker with `create`. It holds a form, which holds pickers, so `app` supplies it. */
export const AddingContext = createContext<ComponentType<AddingProps> | null>(null);
