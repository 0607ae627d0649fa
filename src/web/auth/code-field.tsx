import { identityWords } from '../messages/identity.ts';
import { TextField } from '../ui/text-field.tsx';

export function CodeField({ digitsOnly }: { digitsOnly?: boolean }) {
  const words = identityWords().factor;
  return (
    <TextField
      label={words.code}
      hint={digitsOnly ? words.appCodeHint : words.codeHint}
      name="code"
      inputMode={digitsOnly ? 'numeric' : undefined}
      autoComplete="one-time-code"
      autoCapitalize="none"
      spellCheck={false}
      autoFocus
    />
  );
}
