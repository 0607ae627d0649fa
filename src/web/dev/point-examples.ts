/** One example for each point, as it stands under that point. Together they are an application. */
const POINT_EXAMPLES = {
  purpose: `name: Equipment loans
summary: Staff borrow what they need.
locale: en-GB
timezone: Europe/Dublin`,
  screens: `/loans:
  title: Loans
  board: { entity: Loan, by: state, show: [days] }`,
  entities: `Loan:
  fields:
    item: { type: text, required: true }
    days: { type: integer, required: true, min: 1 }`,
  lifecycles: `Loan:
  initial: out
  states:
    out: {}
    returned: { final: true, color: green }
  transitions:
    giveBack: { from: out, to: returned }`,
  rules: `Loan:
  shortEnough:
    check: record.days <= MAX_DAYS
    error: TOO_LONG
    field: days`,
  roles: `staff:
  grants:
    - entity: Loan
      can: [read, create, update, giveBack]
      where: record.createdBy == user`,
  calls: `thanks:
  on: [Loan.giveBack]
  notify:
    to: =record.createdBy
    subject: "{{ record.item }} is back"
    text: Thank you.`,
  errors: `TOO_LONG:
  message: "A loan lasts {{ MAX_DAYS }} days at most."`,
  constants: 'MAX_DAYS: 14',
};

/** As it stands in `app.yaml`. */
export function asYaml(key: keyof typeof POINT_EXAMPLES): string {
  return `${key}:\n${POINT_EXAMPLES[key].replace(/^/gm, '  ')}`;
}

/** As it stands under its heading in `app.md`. */
export function asMarkdown(key: keyof typeof POINT_EXAMPLES): string {
  return `\`\`\`yaml\n${POINT_EXAMPLES[key]}\n\`\`\``;
}
