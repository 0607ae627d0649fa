import { useId } from 'react';
import { isFlag } from '../../core/fields/traits.ts';
import { send } from '../api/client.ts';
import { listRequest } from '../api/queries.ts';
import type { ControlProps, OptionSource } from '../fields/control.ts';
import { FieldInput } from '../fields/field-input.tsx';
import { pageSize, useApplication } from '../model/application.ts';

/** A field of User that a newcomer fills in. They pick references as a visitor, and upload nothing. */
export function SignUpField({ field, value, onChange }: Omit<ControlProps, 'attributes'>) {
  const id = useId();
  const limit = pageSize(useApplication(), 20);
  const options: OptionSource = {
    key: ['sign-up', field.name],
    async search(q, signal) {
      const { items } = await send(listRequest(field.to ?? '', { q, limit }), { signal });
      return items.map((item) => ({ id: item.id, title: item._title }));
    },
  };
  const isRequired = field.required && !field.conditional && !field.hasDefault;
  const caption = <label htmlFor={id}>{field.label}</label>;
  return (
    <div className="field">
      {!isFlag(field) && caption}
      <div className={`control ${field.type}`}>
        <FieldInput
          field={field}
          value={value}
          onChange={onChange}
          options={options}
          upload={{ entity: 'User', field: field.name, onBusy: () => {} }}
          attributes={{
            id,
            'aria-describedby': field.help && `${id}-help`,
            'aria-required': isRequired,
          }}
        />
        {isFlag(field) && caption}
        {field.help && (
          <p id={`${id}-help`} className="field-help">
            {field.help}
          </p>
        )}
      </div>
    </div>
  );
}
