import { useEffect, useRef, useState } from 'react';
import type { ImportPreview, ImportProgress, ImportReport } from '../../core/api/transfer.ts';
import { refreshData } from '../api/cache.ts';
import { importFile, previewFile, type Upload } from './requests.ts';

interface Answer<Result> {
  upload: Upload;
  result?: Result;
  error?: unknown;
}

/** The last preview of a file stays on show while the next is on its way. */
export function usePreview(upload: Upload | undefined) {
  const [answer, setAnswer] = useState<Answer<ImportPreview>>();
  useEffect(() => {
    if (!upload) return;
    const cancel = new AbortController();
    previewFile(upload, cancel.signal).then(
      (result) => setAnswer({ upload, result }),
      (error) => cancel.signal.aborted || setAnswer({ upload, error }),
    );
    return () => cancel.abort();
  }, [upload]);
  const shown = answer?.upload.file === upload?.file ? answer : undefined;
  return { preview: shown?.result, error: shown?.error, isCurrent: answer?.upload === upload };
}

/** Leaving the page cancels an import that has not been stored. */
export function useRun(upload: Upload | undefined) {
  const [answer, setAnswer] = useState<Answer<ImportReport>>();
  const [progress, setProgress] = useState<Partial<ImportProgress>>();
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  async function start(dryRun: boolean) {
    if (!upload) return;
    running.current = new AbortController();
    const { signal } = running.current;
    setAnswer(undefined);
    setProgress({});
    try {
      setAnswer({ upload, result: await importFile(upload, dryRun, signal, setProgress) });
    } catch (error) {
      if (!signal.aborted) setAnswer({ upload, error });
    }
    setProgress(undefined);
    if (!dryRun) refreshData();
  }

  const shown = answer?.upload === upload ? answer : undefined;
  return {
    progress,
    report: shown?.result,
    error: shown?.error,
    start,
    cancel: () => running.current?.abort(),
  };
}
