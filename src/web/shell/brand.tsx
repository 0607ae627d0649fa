import { useState } from 'react';
import { Link } from 'wouter';
import { logoAddress } from '../../core/model/brand.ts';
import { applicationName, useApplication } from '../model/application.ts';

interface BrandProps {
  /** In place of the application's name. */
  title?: string;
  /** In place of the application altogether. */
  own?: { title: string; href: string };
}

export function Brand({ title, own }: BrandProps) {
  const app = useApplication();
  const name = own?.title ?? applicationName(app);
  const ofScreen = app.opened?.screen.logo;
  const logo =
    typeof ofScreen === 'string'
      ? ofScreen
      : !own && app.purpose.logo && logoAddress(app.purpose.logo);
  const [broken, setBroken] = useState('');
  return (
    <Link href={own?.href ?? '/'} className="brand">
      {logo && logo !== broken ? (
        <img className="brand-logo" src={logo} alt="" onError={() => setBroken(logo)} />
      ) : (
        <span className="brand-mark" aria-hidden data-initial={[...name][0]} />
      )}
      <span className="truncate">{title ?? name}</span>
    </Link>
  );
}
