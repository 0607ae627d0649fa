clock: 2026-03-02T09:00:00Z

people:
  ann: { roles: [account] }
  bob: { roles: [account] }
  rae: { roles: [account] }
  ada: { roles: [admin] }

setup:
  - { as: ann, create: Company, name: acme, values: { name: Acme } }
  - { find: Member, name: annAtAcme }
  - { as: bob, create: Company, name: bolt, values: { name: Bolt } }
  - { as: ann, within: $acme, create: Job, name: cook, values: { title: Cook } }
  - { as: bob, within: $bolt, create: Job, name: pilot, values: { title: Pilot } }
  - as: ann
    within: $acme
    create: Invitation
    name: invitation
    values: { email: rae@example.com, role: recruiter }

scenarios:
  a founder owns their company, and sees nothing of another:
    - { as: ann, read: $annAtAcme, expect: { person: $ann, role: owner } }
    - { as: ann, read: $cook, expect: { number: JOB-001 } }
    - { as: bob, read: $pilot, expect: { number: JOB-001 } }
    - { as: ann, read: $pilot, error: NOT_FOUND }
    - { as: ann, list: Company, count: 1 }
    - { as: ann, list: User, count: 1 }
    - { as: ann, list: Stage, count: 4 }
    - { as: ann, update: $cook, values: { lead: $bob }, error: UNKNOWN_REFERENCE }
    - {
        as: ann,
        within: $acme,
        create: Stage,
        values: { name: Trial day },
        expect: { position: 5 },
      }
    - { as: ann, within: $acme, create: Stage, values: { name: offer }, error: DUPLICATE }

  one person has a different role in each company, until they leave:
    - { called: invite, to: [rae@example.com], subject: Join Acme }
    - { as: bob, do: accept, on: $invitation, error: NOT_FOUND }
    - { as: rae, do: accept, on: $invitation }
    - { find: Member, name: raeAtAcme, where: record.person == $rae }
    - as: bob
      within: $bolt
      create: Invitation
      name: second
      values: { email: Rae@example.com, role: interviewer }
    - { as: rae, do: accept, on: $second }
    - { as: rae, read: $cook, can: [update] }
    - { as: rae, read: $pilot, cannot: [update], hidden: [salary] }
    - { as: rae, list: Job, count: 2 }
    - { as: rae, within: $bolt, list: Job, count: 1 }
    - { as: rae, delete: $raeAtAcme }
    - { as: rae, read: $cook, error: NOT_FOUND }

  the last owner cannot leave:
    - { as: ann, delete: $annAtAcme, error: LAST_OWNER }
    - { as: ann, update: $annAtAcme, values: { role: recruiter }, error: LAST_OWNER }
    - { as: rae, do: accept, on: $invitation }
    - { find: Member, name: raeAtAcme, where: record.person == $rae }
    - { as: ann, update: $raeAtAcme, values: { role: owner } }
    - { as: ann, delete: $annAtAcme }

  the free plan limits each company's open jobs:
    - { as: bob, do: publish, on: $pilot }
    - { as: ann, within: $acme, create: Job, name: waiter, values: { title: Waiter } }
    - { as: ann, within: $acme, create: Job, name: porter, values: { title: Porter } }
    - { as: ann, do: publish, on: $cook }
    - { as: ann, do: publish, on: $waiter }
    - { as: ann, do: publish, on: $porter, error: PLAN_LIMIT }
    - { as: ann, do: close, on: $cook }
    - { as: ann, do: publish, on: $porter }
    - { as: ann, update: $acme, values: { plan: paid }, error: FORBIDDEN }
    - { as: ada, update: $acme, values: { plan: paid } }
    - { as: ann, do: publish, on: $cook }
