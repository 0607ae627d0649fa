import { CircleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DevState } from '../../core/api/application.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { ChangedDemo } from './changed-demo.tsx';
import { DiagnosticList } from './diagnostic-list.tsx';
import { MigrationPlan } from './migration-plan.tsx';

/** Says why the last save is not what runs. */
export default function DiagnosticsOverlay({ dev }: { dev: DevState }) {
  const errors = dev.diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) {
    return (
      <Obstacle cause={dev.diagnostics} title={t.dev.errors(errors.length)} text={t.dev.lastGood}>
        <DiagnosticList diagnostics={errors} />
      </Obstacle>
    );
  }
  if (dev.refused) {
    return (
      <Obstacle cause={dev.refused} title={t.dev.refused} text={t.dev.refusedText}>
        <MigrationPlan refused={dev.refused} />
      </Obstacle>
    );
  }
  return dev.changedDemo && <ChangedDemo digest={dev.changedDemo} />;
}

interface ObstacleProps {
  /** The dialog opens again when this changes. */
  cause: unknown;
  title: string;
  text: string;
  children: ReactNode;
}

/** A dialog that, once closed, waits in a corner until its cause is gone. */
function Obstacle({ cause, title, text, children }: ObstacleProps) {
  const [dismissed, setDismissed] = useState<unknown>();
  if (dismissed === cause) {
    return (
      <Button
        look="danger"
        icon={CircleAlert}
        className="dev-errors"
        onClick={() => setDismissed(undefined)}
      >
        {title}
      </Button>
    );
  }
  return (
    <Dialog kind="wide" title={title} subtitle={text} onClose={() => setDismissed(cause)}>
      {children}
    </Dialog>
  );
}
