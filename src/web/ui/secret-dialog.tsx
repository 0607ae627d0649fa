import { CopyButton } from './copy-button.tsx';
import { Dialog } from './dialog.tsx';

interface SecretDialogProps {
  title: string;
  subtitle?: string;
  text: string;
  secret: string;
  onClose: () => void;
}

export function SecretDialog({ text, secret, ...dialog }: SecretDialogProps) {
  return (
    <Dialog {...dialog}>
      <div className="stack">
        <p>{text}</p>
        <div className="row">
          <input
            className="input grow"
            readOnly
            aria-label={dialog.title}
            value={secret}
            onFocus={({ target }) => target.select()}
          />
          <CopyButton text={secret} />
        </div>
      </div>
    </Dialog>
  );
}
