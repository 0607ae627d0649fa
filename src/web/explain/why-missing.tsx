import { useLocation } from 'wouter';
import type { PageExplanation } from '../../core/api/explanation.ts';
import { useRead } from '../api/queries.ts';
import { t } from '../messages/catalogue.ts';
import { Why } from '../ui/why.tsx';

export default function WhyMissing() {
  const [path] = useLocation();
  const why = useRead<PageExplanation>('/dev/why', { path }).data?.why;
  const message = t.states.missingTitle;
  return <Why faults={[{ code: 'NOT_FOUND', field: null, message, authored: true, why }]} />;
}
