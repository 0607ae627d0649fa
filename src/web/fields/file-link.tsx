import { Download, ExternalLink, FileText, Image } from 'lucide-react';
import { useState } from 'react';
import type { FileInfo } from '../../core/api/records.ts';
import { fetchFile, saveFile } from '../api/download.ts';
import { linkSecret } from '../api/link.ts';
import { request } from '../api/request.ts';
import { formatBytes } from '../format/numbers.ts';
import { t } from '../messages/catalogue.ts';
import { Dialog } from '../ui/dialog.tsx';
import { toastFailure } from '../ui/toasts.tsx';

export const isPicture = ({ type }: FileInfo) => /^image\/(png|jpeg|gif|webp|avif)$/.test(type);

export const pictureAddress = ({ id }: FileInfo) =>
  request('GET /api/files/:id', { id, query: { inline: true } }).path;

export function FileLink({ file }: { file: FileInfo }) {
  const [open, setOpen] = useState(false);
  const address = request('GET /api/files/:id', { id: file.id }).path;
  const [inline, isImage] = [pictureAddress(file), isPicture(file)];
  const face = (
    <>
      {isImage ? <Image aria-hidden /> : <FileText aria-hidden />}
      <span className="truncate">{file.name}</span>
    </>
  );
  // The browser's own requests would not carry a link's secret.
  if (linkSecret) {
    const save = async () =>
      saveFile(await fetchFile(request('GET /api/files/:id', { id: file.id })), file.name);
    return (
      <button type="button" className="file-link" onClick={() => save().catch(toastFailure)}>
        {face}
      </button>
    );
  }
  if (!isImage && file.type !== 'application/pdf') {
    return (
      <a className="file-link" href={address} download={file.name} title={formatBytes(file.size)}>
        {face}
      </a>
    );
  }
  return (
    <>
      <button type="button" className="file-link" onClick={() => setOpen(true)}>
        {face}
      </button>
      {open && (
        <Dialog
          kind="wide"
          title={file.name}
          subtitle={formatBytes(file.size)}
          onClose={() => setOpen(false)}
        >
          <div className="stack">
            {isImage ? (
              <img className="file-preview" src={inline} alt={file.name} />
            ) : (
              <iframe className="file-preview" src={inline} title={file.name} />
            )}
            <div className="form-actions">
              <a className="button" href={inline} target="_blank" rel="noopener">
                <ExternalLink aria-hidden /> {t.files.open}
              </a>
              <a className="button" href={address} download={file.name}>
                <Download aria-hidden /> {t.files.download}
              </a>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
