import { FileSpreadsheet } from 'lucide-react';
import { LARGEST_IMPORT_MB } from '../../core/api/transfer.ts';
import { t } from '../messages/catalogue.ts';
import { words } from '../messages/transfer.ts';
import { toastFailure } from '../ui/toasts.tsx';

export function FilePicker({
  file,
  rows,
  onPick,
}: {
  file?: File;
  rows?: number;
  onPick: (file: File) => void;
}) {
  return (
    <div className={`file-drop ${file ? 'chosen' : ''}`}>
      <span className="empty-icon">
        <FileSpreadsheet aria-hidden />
      </span>
      <div className="grow">
        <p className="empty-title">{file?.name ?? words().drop}</p>
        <p className="muted">
          {file ? rows !== undefined && words().rows(rows) : words().dropText}
        </p>
      </div>
      <span className={`button ${file ? '' : 'primary'}`} aria-hidden>
        {file ? words().another : words().choose}
      </span>
      {/* The input covers the whole box, so a file can be dropped anywhere on it. */}
      <input
        type="file"
        aria-label={words().choose}
        accept=".csv,.tsv,.txt,.xlsx"
        onChange={({ target }) => {
          const picked = target.files?.[0];
          if (picked && picked.size > LARGEST_IMPORT_MB * 2 ** 20)
            toastFailure(t.files.tooLarge(LARGEST_IMPORT_MB));
          else if (picked) onPick(picked);
          target.value = '';
        }}
      />
    </div>
  );
}
