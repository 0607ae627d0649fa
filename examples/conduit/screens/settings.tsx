import { Form, navigate, usePerson, useRecord } from 'ninefold/react';
import { profileAt } from './parts.tsx';

export default function Settings() {
  const { record } = useRecord('User', usePerson()?.id);
  return (
    <div className="conduit">
      <div className="column">
        <h1>Your settings</h1>
        {record && (
          <Form
            entity="User"
            record={record}
            fields={['username', 'bio', 'picture']}
            submitLabel="Update settings"
            onSaved={(saved) => navigate('username' in saved ? profileAt(saved.username) : '/')}
          />
        )}
      </div>
    </div>
  );
}
