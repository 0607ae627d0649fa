import { textAttributes } from '../fields/control.ts';
import type { DisplayProps, Widget } from '../fields/widget.ts';
import { text } from './text.tsx';

function MailLink({ text: address, brief }: DisplayProps) {
  if (brief) return address;
  return <a href={`mailto:${encodeURIComponent(address).replace('%40', '@')}`}>{address}</a>;
}

export const email: Widget = {
  Input: (props) => <input {...textAttributes(props)} type="email" autoComplete="off" />,
  Display: MailLink,
  filter: text.filter,
  isSelfExplaining: true,
};
