import { Workflow } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { Button } from '../ui/button.tsx';

const StateDialog = lazy(() => import('./state-dialog.tsx'));

/** Opens the state diagram with the record's place on it. */
export function StateDiagramButton(props: RecordProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button className="state-place no-print" icon={Workflow} onClick={() => setOpen(true)}>
        {t.handbook.showDiagram}
      </Button>
      <Suspense>{isOpen && <StateDialog {...props} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
