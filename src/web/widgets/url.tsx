import { textAttributes } from '../fields/control.ts';
import type { DisplayProps, Widget } from '../fields/widget.ts';
import { safeHref } from '../markdown/links.ts';
import { text } from './text.tsx';

function WebLink({ text: address, brief }: DisplayProps) {
  if (brief) return address;
  return (
    <a href={safeHref(address)} target="_blank" rel="noopener noreferrer">
      {address}
    </a>
  );
}

export const url: Widget = {
  Input: (props) => <input {...textAttributes(props)} type="url" autoComplete="off" />,
  Display: WebLink,
  filter: text.filter,
};
