import { useEffect, useState } from 'react';
import type { Application, EntityView } from '../../core/api/application.ts';
import type { Reference } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import { switchOrganisation } from '../api/cache.ts';
import { hasCode, send } from '../api/client.ts';
import { recordRequest, useRecord } from '../api/queries.ts';
import { organisationEntities, useApplication } from '../model/application.ts';

/** The id of a record's organisation, or '' if this person cannot read the way there. */
async function organisationOf(app: Application, entity: EntityView, id: string): Promise<string> {
  if (organisationEntities(app).includes(entity)) return id;
  const record = await send(recordRequest(entity.name, id), { everywhere: true });
  const step = entity.fields.find((field) => field.within);
  const [parent, next] = [findNamed(app.entities, step?.to ?? ''), record[step?.name ?? '']];
  if (!parent || !next) return '';
  return organisationOf(app, parent, (next as unknown as Reference).id).catch(() => '');
}

/**
 * A link in a mail may lead to another organisation than the chosen one. This switches to it, and
 * says whether that is under way.
 */
export function useFollowOrganisation(entity: EntityView, id: string): boolean {
  const app = useApplication();
  const { data, error } = useRecord(entity.name, id);
  const [tried, setTried] = useState<string>();
  const current = app.organisations?.current?.id;
  const isOther = organisationEntities(app).includes(entity)
    ? data !== undefined && id !== current
    : hasCode(error, 'NOT_FOUND');
  const isDue = current !== undefined && isOther && tried !== id;

  useEffect(() => {
    if (!isDue) return;
    let isWanted = true;
    organisationOf(app, entity, id)
      .then((organisation) => (isWanted ? switchOrganisation(organisation) : undefined))
      // It is in none, which the page then says.
      .catch(() => undefined)
      .then(() => isWanted && setTried(id));
    return () => {
      isWanted = false;
    };
  }, [isDue, app, entity, id]);

  return isDue;
}
