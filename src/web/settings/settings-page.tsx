import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ConstantView } from '../../core/api/application.ts';
import { own } from '../../core/values/value.ts';
import { refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { widgetOf } from '../fields/widgets.ts';
import { isUnparsed } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { errorText, faultsOf, faultText } from '../messages/faults.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Notice, Pending } from '../ui/states.tsx';
import { toast } from '../ui/toasts.tsx';
import { SettingField } from './setting-field.tsx';
import './settings.css';

type Values = Record<string, unknown>;

/** Only what was edited is sent, so that it overwrites nobody else's change to another setting. */
function SettingsForm({ stored }: { stored: Values }) {
  const { constants } = useApplication();
  const [edits, setEdits] = useState<Values>({});
  const [wasSubmitted, setWasSubmitted] = useState(false);
  const save = useMutation({
    mutationFn: (body: Values) => send(request('PATCH /api/constants', { body })),
    async onSuccess(_, sent) {
      await refreshData();
      const since = (now: Values) => Object.entries(now).filter(([name, it]) => it !== sent[name]);
      setEdits((now) => Object.fromEntries(since(now)));
      setWasSubmitted(false);
      toast(t.form.saved);
    },
  });
  const faults = save.error ? faultsOf(save.error) : [];
  const isMistyped = ({ name }: ConstantView) => [own(edits, name)].flat().some(isUnparsed);
  function faultOf(constant: ConstantView): string | undefined {
    if (wasSubmitted && isMistyped(constant))
      return widgetOf(constant).typing?.(constant).complaint;
    const fault = faults.find(({ field }) => field === constant.name);
    return fault && faultText(fault, constant);
  }
  return (
    <form
      className="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        setWasSubmitted(true);
        if (!save.isPending && !constants.some(isMistyped)) save.mutate(edits);
      }}
    >
      <p className="muted">{t.settings.text}</p>
      {constants.map((constant) => (
        <SettingField
          key={constant.name}
          constant={constant}
          value={own({ ...stored, ...edits }, constant.name)}
          fault={faultOf(constant)}
          onChange={(value) => setEdits((now) => ({ ...now, [constant.name]: value }))}
        />
      ))}
      {faults.some(({ field }) => !constants.some(({ name }) => name === field)) && (
        <Notice tone="error">{errorText(save.error)}</Notice>
      )}
      <div className="form-actions">
        <Button type="submit" look="primary" busy={save.isPending}>
          {t.common.save}
        </Button>
      </div>
    </form>
  );
}

export default function SettingsPage() {
  const query = useRead(request('GET /api/constants'));
  return (
    <Page title={t.settings.title} width="narrow">
      {query.data ? <SettingsForm stored={query.data} /> : <Pending query={query} />}
    </Page>
  );
}
