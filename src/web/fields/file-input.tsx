import { Paperclip, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { FileInfo } from '../../core/api/records.ts';
import { isList } from '../../core/fields/traits.ts';
import { uploadFile } from '../api/upload.ts';
import { asList } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import type { ControlProps, UploadTarget } from './control.ts';
import { FileLink } from './file-link.tsx';

export function FileInput(props: ControlProps & { upload: UploadTarget }) {
  const { field, value, attributes, upload } = props;
  const maxMb = Math.min(field.maxMb ?? Infinity, useApplication().limits.MAX_UPLOAD_MB);
  const many = isList(field);
  const files = asList<FileInfo>(value);
  const [sending, setSending] = useState<{ name: string; fraction: number } | null>(null);
  const [failures, setFailures] = useState<string[]>([]);
  const cancel = useRef<AbortController>(null);
  const queue = useRef<File[]>([]);
  // An upload outlives the render that started it.
  const latest = useRef(props);
  useEffect(() => {
    latest.current = props;
  });
  useEffect(() => () => cancel.current?.abort(), []);

  async function send(picked: File[]) {
    // Files that are picked during an upload join it.
    const underWay = queue.current.length > 0;
    queue.current.push(...picked);
    if (underWay) return;
    cancel.current = new AbortController();
    const { signal } = cancel.current;
    const failed: string[] = [];
    const sent: FileInfo[] = [];
    setFailures([]);
    upload.onBusy(1);
    for (const file of queue.current) {
      const { name } = file;
      if (signal.aborted) break;
      if (file.size > maxMb * 2 ** 20) {
        failed.push(`${name}: ${t.files.tooLarge(maxMb)}`);
        continue;
      }
      setSending({ name, fraction: 0 });
      try {
        sent.push(
          await uploadFile(file, upload, signal, (fraction) => setSending({ name, fraction })),
        );
      } catch (error) {
        if (!signal.aborted) failed.push(`${name}: ${errorText(error)}`);
      }
    }
    queue.current = [];
    if (sent.length > 0) {
      latest.current.onChange(many ? [...asList(latest.current.value), ...sent] : sent.at(-1));
    }
    upload.onBusy(-1);
    setSending(null);
    setFailures(failed);
  }

  return (
    <div className="file-input">
      {files.map((file) => (
        <span key={file.id} className="chip">
          <FileLink file={file} />
          <Button
            look="quiet"
            icon={X}
            label={t.common.remove(file.name)}
            onClick={() => props.onChange(many ? files.filter(({ id }) => id !== file.id) : null)}
          />
        </span>
      ))}
      {sending && (
        <span className="chip">
          <progress value={sending.fraction} aria-label={t.files.uploading(sending.name)} />
          <Button
            look="quiet"
            icon={X}
            label={t.files.cancel}
            onClick={() => cancel.current?.abort()}
          />
        </span>
      )}
      {/* The input covers the button, so files can be dropped on it too. */}
      <span className={`button file-button ${!many && (files[0] || sending) ? 'icon-only' : ''}`}>
        <Paperclip aria-hidden />
        {(many || !(files[0] || sending)) && t.files.attach}
        <input
          {...attributes}
          type="file"
          multiple={many}
          accept={field.accept?.join(',')}
          onChange={({ target }) => {
            send([...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </span>
      {failures.map((failure) => (
        <p key={failure} className="field-error" role="alert">
          {failure}
        </p>
      ))}
    </div>
  );
}
