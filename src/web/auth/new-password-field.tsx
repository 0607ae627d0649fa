import { t } from '../messages/catalogue.ts';
import { TextField } from '../ui/text-field.tsx';

export function NewPasswordField({ label = t.auth.newPassword }: { label?: string }) {
  return <TextField label={label} name="password" type="password" autoComplete="new-password" />;
}
