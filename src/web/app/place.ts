import { useMemo } from 'react';
import { usePathname } from 'wouter/use-browser-location';
import type { OpenScreen } from '../../core/api/application.ts';
import { ownParameterOf, screenAt } from '../../core/model/routes.ts';
import type { Screen } from '../../core/model/screen.ts';
import { hasCode } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { withBuiltInLabels } from '../messages/built-in-labels.ts';
import { type PageApplication, useApplication } from '../model/application.ts';

/** What the address leads to. */
export interface Place {
  /** The declared screen there, if there is one. */
  screen?: Screen;
  /** Absent while the records that the address names are being looked for, and if they are not there. */
  opened?: OpenScreen;
  /** The record of a record screen. */
  id?: string;
  query: { error: unknown; refetch: () => unknown };
}

function needsServer(screen: Screen): boolean {
  const isWorkedOut = [screen.logo, screen.color].some((look) => typeof look === 'object');
  return Boolean(screen.params) || isWorkedOut || (ownParameterOf(screen)?.field ?? 'id') !== 'id';
}

/** A visitor is told to sign in, where anybody else is told that nothing is there. */
export const isMissing = (error: unknown) =>
  hasCode(error, 'NOT_FOUND') || hasCode(error, 'UNAUTHENTICATED');

export function usePlace(): Place {
  const path = usePathname();
  const { screen, segments } = screenAt(useApplication().screens, path) ?? {};
  const enabled = screen !== undefined && needsServer(screen);
  const query = useRead(request('GET /api/screen', { query: { path } }), { enabled });
  const asDeclared = useMemo(() => screen && { screen, params: {} }, [screen]);
  // A record's page stays open when its slug is changed, and finds out by itself if the record is gone.
  const isGone = isMissing(query.error) && !query.data?.record;
  const opened: OpenScreen | undefined = enabled ? (isGone ? undefined : query.data) : asDeclared;
  return { screen, opened, id: opened?.record?.id ?? segments?.id, query };
}

/** On a screen with `params`, no organisation is chosen, and the person has their roles in all. */
export function asOnScreen(app: PageApplication): PageApplication {
  const entities = app.opened?.entities;
  if (!entities || !app.organisations) return app;
  const organisations = { ...app.organisations, current: null };
  return { ...app, ...withBuiltInLabels({ ...app, entities, organisations }) };
}
