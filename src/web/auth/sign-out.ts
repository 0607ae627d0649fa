import { hasCode, request } from '../api/client.ts';
import { forgetDrafts } from '../ui/drafts.ts';

export async function signOut(): Promise<void> {
  await request('DELETE', '/session').catch((error: unknown) => {
    if (!hasCode(error, 'UNAUTHENTICATED')) throw error;
  });
  forgetDrafts();
  location.assign('/');
}
