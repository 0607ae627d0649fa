import { CircleAlert } from 'lucide-react';
import { useState } from 'react';
import type { DevState } from '../../core/api/application.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { DiagnosticList } from './diagnostic-list.tsx';

/** Opens for each broken save. Once closed, it waits in a corner until the fault is fixed. */
export default function DiagnosticsOverlay({ dev }: { dev: DevState }) {
  const errors = dev.diagnostics.filter(({ severity }) => severity === 'error');
  const [dismissed, setDismissed] = useState<Diagnostics | null>(null);
  if (errors.length === 0) return null;
  if (dismissed === dev.diagnostics) {
    return (
      <Button
        look="danger"
        icon={CircleAlert}
        className="dev-errors"
        onClick={() => setDismissed(null)}
      >
        {t.dev.errors(errors.length)}
      </Button>
    );
  }
  return (
    <Dialog
      kind="wide"
      title={t.dev.errors(errors.length)}
      subtitle={t.dev.lastGood}
      onClose={() => setDismissed(dev.diagnostics)}
    >
      <DiagnosticList diagnostics={errors} />
    </Dialog>
  );
}

type Diagnostics = DevState['diagnostics'];
