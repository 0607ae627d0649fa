import { CircleHelp } from 'lucide-react';
import { useState } from 'react';
import type { Withheld } from '../../core/api/explanation.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Reasons } from '../ui/reasons.tsx';
import { Pending } from '../ui/states.tsx';

const KINDS = ['hidden', 'actions', 'locked'] as const;

/** Whatever is withheld for the same reasons is explained once. */
function grouped(items: Withheld[]): Withheld[] {
  const groups = new Map<string, Withheld>();
  for (const item of items) {
    const key = JSON.stringify(item.why);
    const earlier = groups.get(key);
    groups.set(key, earlier ? { ...earlier, label: `${earlier.label}, ${item.label}` } : item);
  }
  return [...groups.values()];
}

function Explanation({ entity, record }: RecordProps) {
  const query = useRead(
    request('GET /api/dev/why/:entity/:id', { entity: entity.name, id: record.id }),
  );
  const { data } = query;
  if (!data) return <Pending query={query} />;
  const kinds = KINDS.filter((kind) => data[kind].length > 0);
  if (kinds.length === 0) return <p>{t.explain.nothing}</p>;
  return (
    <div className="stack">
      {kinds.map((kind) => (
        <section key={kind} className="explained">
          <h3>{t.explain[kind]}</h3>
          {grouped(data[kind]).map(({ name, label, why }) => (
            <details key={name}>
              <summary>{label}</summary>
              <Reasons reasons={why} />
            </details>
          ))}
        </section>
      ))}
    </div>
  );
}

export default function WithheldPanel(props: RecordProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <section className="no-print withheld">
      <h2>{t.explain.title}</h2>
      <Button icon={CircleHelp} onClick={() => setOpen(true)}>
        {t.explain.why}
      </Button>
      {isOpen && (
        <Dialog
          title={t.explain.title}
          subtitle={t.explain.devOnly}
          kind="wide"
          onClose={() => setOpen(false)}
        >
          <Explanation {...props} />
        </Dialog>
      )}
    </section>
  );
}
