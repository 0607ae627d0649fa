import { lazy, Suspense, useEffect, useState } from 'react';
import type { RecoveryCodes } from '../../core/api/identity.ts';

const RecoveryCodesDialog = lazy(() => import('./recovery-codes-dialog.tsx'));

let show: ((codes: string[]) => void) | undefined;

export function showRecoveryCodes({ recoveryCodes }: RecoveryCodes): void {
  show?.(recoveryCodes);
}

/** They are shown only once, so they must outlast the screen that signing in replaces. */
export function FreshRecoveryCodes() {
  const [codes, setCodes] = useState<string[]>();
  useEffect(() => {
    show = setCodes;
  }, []);
  return (
    <Suspense>
      {codes && <RecoveryCodesDialog codes={codes} onSaved={() => setCodes(undefined)} />}
    </Suspense>
  );
}
