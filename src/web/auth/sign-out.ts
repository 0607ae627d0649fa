import { hasCode, send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { forgetDrafts } from '../ui/drafts.ts';

export async function signOut(): Promise<void> {
  await send(request('DELETE /api/session')).catch((error: unknown) => {
    if (!hasCode(error, 'UNAUTHENTICATED')) throw error;
  });
  forgetDrafts();
  location.assign('/');
}
