import type { EntityView } from '../../core/api/application.ts';
import type { Reference } from '../../core/api/records.ts';
import { ERASURE } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import { t } from '../messages/catalogue.ts';

export function actionText(entity: EntityView | undefined, action: string): string {
  if (action === 'create') return t.timeline.created;
  if (action === 'update') return t.timeline.updated;
  if (action === 'comment') return t.timeline.commented;
  if (action === ERASURE) return t.timeline.erased;
  return findNamed(entity?.transitions ?? [], action)?.label ?? nameInWords(action);
}

/** Null stands for the system, a visitor, or someone whom the reader may not know. */
export function actorName(by: Reference | null): string | null {
  return by && (by.title ?? t.common.someone);
}
