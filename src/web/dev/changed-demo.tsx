import { X } from 'lucide-react';
import { useState } from 'react';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { StartOver } from './data-actions.tsx';

const KEY = 'ninefold.dismissedDemo';

/** Offers to play an edited demo. Once dismissed, it stays away until the next edit. */
export function ChangedDemo({ digest }: { digest: string }) {
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(KEY));
  if (dismissed === digest) return null;
  function dismiss(): void {
    localStorage.setItem(KEY, digest);
    setDismissed(digest);
  }
  return (
    <div className="dev-errors changed-demo framed row" role="status">
      <span className="grow">{t.dev.changedDemo}</span>
      <StartOver />
      <Button look="quiet" icon={X} label={t.common.dismiss} onClick={dismiss} />
    </div>
  );
}
