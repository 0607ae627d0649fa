import { textAttributes } from '../fields/control.ts';
import type { Widget } from '../fields/widget.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { text } from './text.tsx';

export const longtext: Widget = {
  Input: (props) => <textarea {...textAttributes(props)} rows={3} />,
  Display: (props) => (props.brief ? props.text : <Markdown text={props.text} />),
  filter: text.filter,
};
