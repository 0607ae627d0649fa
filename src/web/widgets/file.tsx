import type { FileInfo } from '../../core/api/records.ts';
import { FileInput } from '../fields/file-input.tsx';
import { FileLink } from '../fields/file-link.tsx';
import type { DisplayProps, Widget } from '../fields/widget.ts';
import { asList } from '../format/values.ts';

function FileLinks({ value, text, brief }: DisplayProps) {
  if (brief) return text;
  return (
    <span className="values">
      {asList<FileInfo>(value).map((each) => (
        <FileLink key={each.id} file={each} />
      ))}
    </span>
  );
}

export const file: Widget = { Input: FileInput, Display: FileLinks, filter: { operators: [] } };
