import type { Fault } from '../../core/errors.ts';
import { t } from '../messages/catalogue.ts';
import { faultText } from '../messages/faults.ts';
import { Dialog } from './dialog.tsx';
import { Reasons } from './reasons.tsx';

export default function WhyDialog({ faults, onClose }: { faults: Fault[]; onClose: () => void }) {
  return (
    <Dialog title={t.explain.why} subtitle={t.explain.devOnly} kind="wide" onClose={onClose}>
      <div className="stack">
        {faults.map((fault) => (
          <section key={`${fault.field} ${fault.code} ${fault.message}`} className="explained">
            <h3>{faultText(fault)}</h3>
            <Reasons reasons={fault.why ?? []} />
          </section>
        ))}
      </div>
    </Dialog>
  );
}
