import { identityWords } from '../messages/identity.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Dialog } from '../ui/dialog.tsx';

export default function RecoveryCodesDialog(props: { codes: string[]; onSaved: () => void }) {
  const words = identityWords().factor;
  return (
    <Dialog title={words.codes}>
      <div className="stack">
        <p>{words.codesText}</p>
        <ul className="recovery-codes framed">
          {props.codes.map((code) => (
            <li key={code}>
              <code>{code}</code>
            </li>
          ))}
        </ul>
        <div className="form-actions">
          <CopyButton text={props.codes.join('\n')} />
          <Button look="primary" onClick={props.onSaved}>
            {words.saved}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
