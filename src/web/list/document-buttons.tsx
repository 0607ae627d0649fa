import { Download } from 'lucide-react';
import { useState } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { Button } from '../ui/button.tsx';
import { toastFailure } from '../ui/toasts.tsx';

/** A button for each document of the entity, which saves one file for all these records. */
export function DocumentButtons({
  entity,
  records,
}: {
  entity: EntityView;
  records: RecordView[];
}) {
  const [awaited, setAwaited] = useState<string>();
  async function download(name: string) {
    const ids = records.map(({ id }) => id);
    setAwaited(name);
    await import('./download-document.ts')
      .then(({ downloadDocument }) => downloadDocument(entity.name, name, ids))
      .catch(toastFailure);
    setAwaited(undefined);
  }
  return entity.documents?.map(({ name, label, help, format }) => (
    <Button
      key={name}
      icon={Download}
      title={help ?? format}
      busy={awaited === name}
      onClick={() => download(name)}
    >
      {label}
    </Button>
  ));
}
