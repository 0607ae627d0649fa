clock: 2026-03-02T09:00:00Z

people:
  eve: { roles: [employee], manager: $mia }
  mia: { roles: [manager] }
  fay: { roles: [finance] }

setup:
  - as: eve
    create: Claim
    name: lunch
    values:
      purpose: Team lunch
      lines: [{ spentOn: 2026-02-27, category: meals, amount: 60.00 }]

scenarios:
  a claim that is sent back can be mended and submitted again:
    - { as: eve, do: submit, on: $lunch }
    - { as: mia, do: sendBack, on: $lunch, input: { reason: Whose lunch? } }
    - { as: eve, read: $lunch, expect: { state: draft, returnReason: Whose lunch? } }
    - { as: eve, update: $lunch, values: { purpose: Lunch with the auditors } }
    - { as: eve, do: submit, on: $lunch, expect: { state: submitted, returnReason: null } }

  an empty claim cannot be submitted:
    - { as: eve, update: $lunch, values: { lines: [] } }
    - { as: eve, do: submit, on: $lunch, error: EMPTY_CLAIM }

  finance keeps notes that the claimant never sees:
    - { as: eve, do: submit, on: $lunch }
    - { as: fay, update: $lunch, values: { auditNote: Third this month. } }
    - { as: fay, update: $lunch, values: { purpose: Party }, error: FORBIDDEN }
    - { as: eve, read: $lunch, hidden: [auditNote] }
