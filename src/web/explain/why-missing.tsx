import { useLocation } from 'wouter';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { Why } from '../ui/why.tsx';

export default function WhyMissing() {
  const [path] = useLocation();
  const why = useRead(request('GET /api/dev/why', { query: { path } })).data?.why;
  const message = t.states.missingTitle;
  return <Why faults={[{ code: 'NOT_FOUND', field: null, message, authored: true, why }]} />;
}
