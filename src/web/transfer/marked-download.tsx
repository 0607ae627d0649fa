import { Download } from 'lucide-react';
import { useState } from 'react';
import { LONGEST_MARK, type RowFaults } from '../../core/api/transfer.ts';
import { saveFile } from '../api/download.ts';
import { t } from '../messages/catalogue.ts';
import { words } from '../messages/transfer.ts';
import { Button } from '../ui/button.tsx';
import { toastFailure } from '../ui/toasts.tsx';
import { failureText, reasonsFor } from './reasons.ts';
import { markFile, type Upload } from './requests.ts';

const EXTENSION = /(\.\w+)?$/;

/** A file's name without what this download adds to it, and what a browser adds to a second one. */
export const unmarkedName = (name: string) =>
  name.replace(new RegExp(String.raw` \(${words().marked}\)( ?\(\d+\))?`), '');

interface MarkedDownloadProps {
  rows: RowFaults[];
  upload: Upload;
}

/** The server keeps neither the file nor its faults, so both go back to it for the copy. */
export function MarkedDownload({ rows, upload }: MarkedDownloadProps) {
  const [isBusy, setBusy] = useState(false);
  async function download() {
    setBusy(true);
    try {
      const copy = await markFile(upload, {
        language: t.language,
        rows: rows.map((row) => ({
          line: row.line,
          text: reasonsFor(row).slice(0, LONGEST_MARK),
        })),
      });
      const name = unmarkedName(upload.file.name).replace(EXTENSION, ` (${words().marked})$&`);
      saveFile(copy, name);
    } catch (error) {
      toastFailure(failureText(error));
    }
    setBusy(false);
  }
  return (
    <Button icon={Download} busy={isBusy} onClick={download}>
      {words().downloadMarked}
    </Button>
  );
}
