import type { Me } from '../../core/api/application.ts';
import { refreshApplication, refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { toastFailure } from '../ui/toasts.tsx';

export function become({ id }: Me): void {
  send(request('POST /api/dev/session', { body: { id } }))
    .then(refreshApplication)
    .then(refreshData, toastFailure);
}
