import { Refusal } from '../../core/errors.ts';
import { timeText } from '../../core/values/time.ts';
import { transact } from '../../engine/revision.ts';
import { documentsTable } from '../../store/tables/documents.ts';
import { logError } from '../log.ts';
import type { Site } from '../site.ts';
import { Loop } from './loop.ts';

const FIRST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** Renders one kept document that is due. Says how soon to look for the next. */
export async function renderDue(site: Pick<Site, 'app' | 'folder'>): Promise<number> {
  const { app } = site;
  const due = await documentsTable.nextDue(app.database, timeText(app.clock()));
  if (!due) return Infinity;
  // The retry is set first. It then also follows a crash, and other processes leave this one alone.
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** Number(due.attempts), LONGEST_PAUSE_MS);
  const retryAt = timeText(app.clock() + pause);
  await transact(app, (transaction) => documentsTable.postpone(transaction, due, retryAt));
  const { keptFile } = await import('../documents/render.ts');
  await keptFile(site, due).catch((error) => {
    // A refusal's message may quote values, so it is for those who ask for the document.
    const cause = error instanceof Refusal ? error.code : error;
    logError('A kept document could not be rendered', cause, {
      record: due.record,
      document: due.name,
    });
  });
  return 0;
}

/** Undefined for an application that keeps no documents. */
export function startRendering(site: Site): Loop | undefined {
  const keeps = site.app.model.entities.some(({ documents }) => documents?.some((it) => it.keptOn));
  return keeps ? new Loop('Rendering kept documents', () => renderDue(site)) : undefined;
}
