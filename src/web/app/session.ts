import { queryOptions, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Application } from '../../core/api/application.ts';
import { cache, enterOrganisation, refreshApplication } from '../api/cache.ts';
import { hasCode, send, signInEvents } from '../api/client.ts';
import { request } from '../api/request.ts';
import { knowScreens } from '../api/within.ts';
import { become } from '../dev/become.ts';
import { setRegion } from '../format/region.ts';
import { withBuiltInLabels } from '../messages/built-in-labels.ts';
import { loadLanguage } from '../messages/catalogue.ts';

/** Sets the language and region before React gets the answer, so that rendering only reads them. */
async function loadApplication({ signal }: { signal: AbortSignal }): Promise<Application> {
  const application = await send(request('GET /api/app'), { signal });
  const { current, hasChoice } = application.organisations ?? {};
  // A sign-in that has ended may be renewed, and then goes on where it was.
  if (application.me) enterOrganisation(current?.id ?? '', Boolean(current) && !hasChoice);
  knowScreens(application.screens);
  setRegion(application.purpose);
  await loadLanguage(application.purpose.locale);
  return withBuiltInLabels(application);
}

export const applicationQuery = queryOptions({ queryKey: ['app'], queryFn: loadApplication });

/**
 * When a sign-in ends by itself, the last application stays on screen, so that nothing typed is
 * lost while the person signs in again.
 */
export function useSession() {
  const query = useQuery(applicationQuery);
  const [shown, setShown] = useState<Application>();
  const latest = query.data;
  const ended = Boolean(shown?.me && (!latest?.me || hasCode(query.error, 'UNAUTHENTICATED')));
  // Under `dev` a save can play the demo anew, which gives its people new ids.
  const replayed = ended && latest?.dev?.people.every(({ id }) => id !== shown?.me?.id);
  const successor = replayed && latest?.dev?.people.find(({ email }) => email === shown?.me?.email);
  const expired = ended && !replayed;
  const replaced = Boolean(shown && latest && !expired && shown.me?.id !== latest.me?.id);
  if (latest && latest !== shown && !expired && !replaced) setShown(latest);

  useEffect(() => {
    if (successor) become(successor);
  }, [successor]);

  useEffect(() => {
    if (!replaced || successor) return;
    // What one person was shown must not reach the next from the cache.
    cache.removeQueries({ queryKey: ['data'] });
    setShown(latest);
  }, [replaced, successor, latest]);

  useEffect(() => {
    signInEvents.addEventListener('recheck', refreshApplication);
    return () => signInEvents.removeEventListener('recheck', refreshApplication);
  }, []);

  return { application: shown, expired, query };
}
