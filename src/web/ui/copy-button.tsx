import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { t } from '../messages/catalogue.ts';
import { Button } from './button.tsx';
import { toastFailure } from './toasts.tsx';

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  // There is no clipboard on plain HTTP; the text can still be selected.
  if (!navigator.clipboard) return null;
  return (
    <Button
      icon={copied ? Check : Copy}
      onBlur={() => setCopied(false)}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true), toastFailure)}
    >
      {copied ? t.common.copied : t.common.copy}
    </Button>
  );
}
