import { CircleHelp } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { Fault } from '../../core/errors.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from './button.tsx';

const WhyDialog = lazy(() => import('./why-dialog.tsx'));

/** Faults have reasons under `dev` alone, so anywhere else this is nothing. */
export function Why({ faults }: { faults: Fault[] }) {
  const [opened, setOpened] = useState<Fault[] | null>(null);
  const explained = faults.filter((fault) => fault.why?.length);
  return (
    <>
      {explained.length > 0 && (
        <Button className="why" icon={CircleHelp} onClick={() => setOpened(explained)}>
          {t.explain.why}
        </Button>
      )}
      <Suspense>{opened && <WhyDialog faults={opened} onClose={() => setOpened(null)} />}</Suspense>
    </>
  );
}
