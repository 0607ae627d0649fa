import { PersonSwitch } from '../dev/people.tsx';
import { useApplication } from '../model/application.ts';
import { AccountMenu } from './account-menu.tsx';

export default function AccountCorner() {
  const { dev } = useApplication();
  return (
    <div className="account-corner">
      <AccountMenu />
      {dev && <PersonSwitch people={dev.people} />}
    </div>
  );
}
