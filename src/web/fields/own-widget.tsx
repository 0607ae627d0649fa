import { type ReactNode, useState } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import type { WidgetProps } from '../../core/api/react.ts';
import { uploadFile } from '../api/upload.ts';
import { isUnparsed } from '../format/values.ts';
import { errorText } from '../messages/faults.ts';
import { OwnModule } from '../ui/own-module.tsx';
import type { InputProps } from './widget.ts';

// A field's `widget`. If it fails, the usual input or display takes its place, so that the form can
// still be sent.

interface Own {
  path: string;
  usual: ReactNode;
}

const described = ({ name, label, required }: FieldView) => ({ name, label, required });

export function OwnInput({
  path,
  usual,
  field,
  value,
  onChange,
  upload,
  attributes,
}: InputProps & Own) {
  const [failure, setFailure] = useState('');
  const { 'aria-required': _required, ...spread } = attributes;
  const props: WidgetProps = {
    value: isUnparsed(value) ? null : (value ?? null),
    field: described(field),
    readOnly: false,
    onChange,
    attributes: spread,
    upload(file) {
      setFailure('');
      upload.onBusy(1);
      return uploadFile(file, upload, new AbortController().signal, () => undefined)
        .catch((error: unknown) => void setFailure(errorText(error)))
        .finally(() => upload.onBusy(-1));
    },
  };
  return (
    <>
      <OwnModule path={path} props={props} loading={<div className="coming" />} broken={usual} />
      {failure && (
        <p className="field-error" role="alert">
          {failure}
        </p>
      )}
    </>
  );
}

export function OwnDisplay({
  path,
  usual,
  field,
  value,
}: Own & { field: FieldView; value: unknown }) {
  const props: WidgetProps = {
    value,
    field: described(field),
    readOnly: true,
    onChange: () => undefined,
    upload: async () => undefined,
    attributes: {},
  };
  return <OwnModule path={path} props={props} loading={null} broken={usual} />;
}
