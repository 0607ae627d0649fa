import { rolesOf } from '../../core/access/actor.ts';
import type { Reason } from '../../core/api/explanation.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { contentOf } from '../../core/model/screen-kinds.ts';
import { fileUsesTable } from '../../store/tables/files.ts';
import type { Context } from '../context.ts';
import { whoIs, whyNotGranted, whyNotGrantedOn } from './grants.ts';
import { quoted } from './shown.ts';

// Why a page or a file that exists is not there for somebody.

const RECORD_PAGE = /^\/_\/records\/(\w+)(?:\/([^/]+))?/;

async function whyNot(context: Context, name: string, action: string, id?: string, field?: string) {
  const entity = findNamed(context.app.model.entities, name);
  if (!entity) return [];
  const attempt = { entity, action, field };
  return id ? whyNotGrantedOn(context, id, attempt) : whyNotGranted(context, attempt);
}

async function whyNoScreen(context: Context, screen: Screen, id?: string): Promise<Reason[]> {
  const roles = rolesOf(context.actor);
  if (screen.for && !screen.for.some((role) => roles.includes(role))) {
    const message = `The screen \`${screen.route}\` is \`for\` ${quoted(screen.for)}. ${whoIs(context)}.`;
    return [{ kind: 'screen', message, position: screen.position, conditions: [] }];
  }
  const [source] = contentOf(screen).sources;
  return source ? whyNot(context, source.entity, source.action, id, source.needs[0]) : [];
}

export async function whyNoPage(context: Context, path: string): Promise<Reason[]> {
  const [, entity, id] = RECORD_PAGE.exec(path) ?? [];
  if (entity)
    return id === 'new' ? whyNot(context, entity, 'create') : whyNot(context, entity, 'read', id);
  const { screens } = context.app.model;
  const exact = screens.find(({ route }) => route === path);
  if (exact) return whyNoScreen(context, exact);
  const cut = path.lastIndexOf('/') + 1;
  const ofRecord = screens.find(({ route }) => route === `${path.slice(0, cut)}:id`);
  return ofRecord ? whyNoScreen(context, ofRecord, path.slice(cut)) : [];
}

export async function whyNoFile(context: Context, id: string): Promise<Reason[]> {
  const uses = (await fileUsesTable.of(context.reader, id)).filter(
    (use) => use.removed_at === null,
  );
  const reasons: Reason[] = [];
  for (const { entity, record, field } of uses)
    reasons.push(...(await whyNot(context, entity, 'read', record, field)));
  return reasons;
}
