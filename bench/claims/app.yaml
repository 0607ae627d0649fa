purpose: { name: Claims }
screens:
  /claims:
    table: { entity: Claim, sort: -createdAt }
entities:
  User:
    fields:
      manager: { type: ref, to: User }
  Claim:
    fields:
      purpose: { type: text, required: true }
      total: { type: money, currency: EUR }
      claimant: { type: ref, to: User, default: =user, readonly: true }
lifecycles:
  Claim:
    initial: draft
    states: { draft: {}, submitted: {}, approved: {}, paid: { final: true } }
    transitions:
      submit: { from: draft, to: submitted }
      approve: { from: submitted, to: approved }
      pay: { from: approved, to: paid }
roles:
  employee:
    grants:
      - { entity: Claim, can: [read, create, update, submit], where: record.claimant == user }
  manager:
    includes: [employee]
    grants:
      - entity: Claim
        can: [read, approve]
        where: record.claimant.manager == user && record.state != 'draft'
  finance:
    includes: [employee]
    grants:
      - { entity: Claim, can: [read, pay], where: record.state != 'draft' }
constants: { REQUESTS_PER_MINUTE: 0 }
