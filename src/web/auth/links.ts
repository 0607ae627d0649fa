import type { SecondStep } from '../../core/api/identity.ts';
import { hasCode } from '../api/client.ts';
import { errorText } from '../messages/faults.ts';
import { identityWords } from '../messages/identity.ts';

/** Takes the place of a spent link in the browser's history. */
export function goInside({ step }: Partial<SecondStep>): void {
  location.replace(step ? '/_/second-factor' : '/');
}

export function linkErrorText(error: unknown): string {
  return hasCode(error, 'UNAUTHENTICATED') ? identityWords().spentLink : errorText(error);
}
