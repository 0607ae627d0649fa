import { expect, test } from 'vitest';
import { faultsOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, mailReceiver } from '../support/receivers.js';
import { browserAt, PASSWORD, secretIn } from './support.js';

const SPECIFICATION = `
entities:
  User:
    fields:
      phone: { type: text, required: true, when: "'buyer' in record.roles" }
      shop: { type: ref, to: Shop }
      credit: integer
  Shop: { fields: { name: text, open: boolean } }
roles:
  public: { grants: [{ entity: Shop, can: [read], where: record.open }] }
  buyer: { external: true, signUp: { fields: [phone, shop] } }
  reader: { external: true, signUp: true }
`;

onEachDatabase((kind) => {
  test('a newcomer fills in the fields that their role asks for, and no others', async () => {
    const smtp = await mailReceiver();
    const site = await startApp(SPECIFICATION, kind, {
      sendsMail: true,
      env: { SMTP_URL: smtp.url },
    });
    const open = (await site.system.create('Shop', { name: 'Open', open: true })).id;
    const hidden = (await site.system.create('Shop', { name: 'Hidden' })).id;
    const browser = browserAt(await site.serve());
    await browser.post('/api/sign-up', { email: 'sam@example.com' });
    await eventually(() => expect(smtp.mails).toHaveLength(1));
    const token = secretIn(smtp.mails[0].text);
    const { roles } = (await browser.post('/api/sign-up/offer', { token })).body;
    expect(roles.map(({ fields }) => fields?.map(({ name, type }) => `${name} ${type}`))).toEqual([
      ['phone text', 'shop ref'],
      undefined,
    ]);
    const complete = async (values, role = 'buyer') =>
      (
        await browser.post('/api/sign-up/complete', {
          token,
          name: 'Sam',
          password: PASSWORD,
          role,
          values,
        })
      ).body;
    const phone = '555';
    expect(faultsOf(await complete({}))).toEqual(['phone REQUIRED']);
    expect(faultsOf(await complete({ phone, credit: 9 }))).toEqual(['credit UNKNOWN_FIELD']);
    expect(faultsOf(await complete({ phone, shop: hidden }))).toEqual(['shop UNKNOWN_REFERENCE']);
    expect(faultsOf(await complete({ shop: open }, 'reader'))).toEqual(['shop UNKNOWN_FIELD']);
    const { id } = await complete({ phone, shop: open });
    expect(await site.system.get('User', id)).toMatchObject({ phone, shop: { id: open } });
  });
});
