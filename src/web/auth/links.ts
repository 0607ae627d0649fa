import type { Me } from '../../core/api/application.ts';
import type { SecondStep } from '../../core/api/identity.ts';
import { hasCode } from '../api/client.ts';
import { errorText } from '../messages/faults.ts';
import { identityWords } from '../messages/identity.ts';

/** Takes the place of a spent link in the browser's history. */
export function goInside(answer: Me | SecondStep, next = '/'): void {
  location.replace('step' in answer ? '/_/second-factor' : next);
}

export function linkErrorText(error: unknown): string {
  return hasCode(error, 'UNAUTHENTICATED') ? identityWords().spentLink : errorText(error);
}
