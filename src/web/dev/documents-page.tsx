import { useQuery } from '@tanstack/react-query';
import { FileText } from 'lucide-react';
import type { DocumentView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { fetchFile } from '../api/download.ts';
import { listRequest, useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { documentWords } from '../messages/documents.ts';
import { pageSize, useApplication } from '../model/application.ts';
import { changeQueryString, useQueryString } from '../navigation/paths.ts';
import { Choice } from '../ui/choice.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Pending } from '../ui/states.tsx';
import './documents.css';

interface Chosen extends DocumentView {
  entity: string;
}

export default function DocumentsPage() {
  const app = useApplication();
  const query = useQueryString();
  const words = documentWords();
  const all = app.entities.flatMap(({ name: entity, label, documents = [] }) =>
    documents.map((it) => ({
      ...it,
      entity,
      key: `${entity}.${it.name}`,
      label: `${label}: ${it.label}`,
    })),
  );
  const chosen = all.find(({ key }) => key === query.get('document')) ?? all[0];
  const records = useRead(
    listRequest(chosen?.entity ?? '', { sort: '-updatedAt', limit: pageSize(app, 50) }),
    { enabled: chosen !== undefined },
  );
  const items = records.data?.items ?? [];
  const record = items.find(({ id }) => id === query.get('record')) ?? items[0];
  return (
    <Page title={t.dev.documents}>
      <div className="stack">
        <p className="muted">{words.follows}</p>
        <div className="document-choices">
          <Choice
            label={words.document}
            value={chosen?.key}
            options={all.map(({ key, label }) => [key, label])}
            onChange={(key) => changeQueryString({ document: key ?? null })}
          />
          <Choice
            label={words.record}
            value={record?.id}
            options={items.map(({ id, _title }) => [id, _title])}
            onChange={(id) => changeQueryString({ record: id ?? null })}
          />
        </div>
        {chosen && !records.data && <Pending query={records} />}
        {records.data && !record && <Empty icon={FileText} title={words.noRecords} />}
        {chosen && record && <Preview chosen={chosen} record={record} />}
      </div>
    </Page>
  );
}

/** A frame cannot show why the server refused, so the file is fetched before it is framed. */
function Preview({
  chosen: { entity, name, format },
  record,
}: {
  chosen: Chosen;
  record: RecordView;
}) {
  const state = `${useApplication().revision}.${record.version}`;
  const read = request('GET /api/dev/documents/:entity/:id/:name', { entity, name, id: record.id });
  const isPdf = format === 'PDF';
  const file = useQuery({
    queryKey: ['document', read.path, state],
    queryFn: () => fetchFile(read).then((it) => (isPdf ? '' : it.text())),
    retry: false,
  });
  if (file.data === undefined) return <Pending query={file} />;
  if (!isPdf) return <pre className="code">{file.data}</pre>;
  return (
    <iframe
      key={read.path + state}
      className="document-preview"
      title={documentWords().preview}
      src={read.path}
    />
  );
}
