import { KeyRound, LogOut, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { ChangePassword } from '../auth/change-password.tsx';
import { signOut } from '../auth/sign-out.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Avatar } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { MenuItem, Popover } from '../ui/popover.tsx';
import { toastFailure } from '../ui/toasts.tsx';
import { chooseTheme, currentTheme, THEMES } from './theme.ts';

function ThemeChoice() {
  const [chosen, setChosen] = useState(currentTheme);
  return (
    <fieldset className="segments" aria-label={t.shell.theme}>
      {THEMES.map((theme) => (
        <Button
          key={theme}
          look="quiet"
          aria-pressed={theme === chosen}
          onClick={() => {
            chooseTheme(theme);
            setChosen(theme);
          }}
        >
          {t.shell.themes[theme]}
        </Button>
      ))}
    </fieldset>
  );
}

export function AccountMenu() {
  const { me } = useApplication();
  const [changing, setChanging] = useState(false);
  if (!me) return null;
  const face = (
    <>
      <Avatar name={me.name} />
      <span className="truncate">{me.name}</span>
    </>
  );
  return (
    <>
      <Popover
        placement="top-start"
        button={{ look: 'quiet', className: 'account', children: face }}
      >
        {(close) => (
          <>
            <p className="menu-title">{me.email}</p>
            <ThemeChoice />
            <MenuItem
              label={t.auth.account}
              icon={ShieldCheck}
              run={() => {
                close();
                navigate('/_/account');
              }}
            />
            <MenuItem
              label={t.auth.changePassword}
              icon={KeyRound}
              run={() => {
                close();
                setChanging(true);
              }}
            />
            <MenuItem
              label={t.auth.signOut}
              icon={LogOut}
              run={() => signOut().catch(toastFailure)}
            />
          </>
        )}
      </Popover>
      {changing && <ChangePassword onClose={() => setChanging(false)} />}
    </>
  );
}
