import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { Dialog } from '../ui/dialog.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';
import { toast } from '../ui/toasts.tsx';
import { NewPasswordField } from './new-password-field.tsx';

export function ChangePassword({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title={t.auth.changePassword} onClose={onClose}>
      <TaskForm
        submitLabel={t.auth.changePassword}
        ifUnanswered={t.auth.passwordUnanswered}
        onCancel={onClose}
        run={async ({ current = '', password = '' }) => {
          await send(request('POST /api/password', { body: { current, password } }));
          toast(t.auth.passwordChanged);
          onClose();
        }}
      >
        <TextField
          label={t.auth.currentPassword}
          name="current"
          type="password"
          autoComplete="current-password"
        />
        <NewPasswordField />
      </TaskForm>
    </Dialog>
  );
}
