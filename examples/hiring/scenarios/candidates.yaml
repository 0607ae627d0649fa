clock: 2026-03-02T09:00:00Z

people:
  ann: { roles: [account] }
  ivo: { roles: [account] }
  bob: { roles: [account] }

setup:
  - { as: bob, create: Company, values: { name: Bolt } }
  - { as: ann, create: Company, name: acme, values: { name: Acme } }
  - as: ann
    within: $acme
    create: Invitation
    name: invitation
    values: { email: ivo@example.com, role: interviewer }
  - { as: ivo, do: accept, on: $invitation }
  - as: ann
    within: $acme
    create: Job
    name: cook
    values:
      { title: Cook, salary: 32000, questions: [{ question: "Which dish are you proud of?" }] }
  - { as: ann, do: publish, on: $cook }
  - as: ann
    create: Application
    name: cleo
    values: { job: $cook, name: Cleo, email: cleo@example.org, salaryWish: 34000 }

scenarios:
  an application gets the job's questions, and only its company is told:
    - { as: ann, read: $cleo, expect: { answers: [{ question: "Which dish are you proud of?" }] } }
    - { as: ann, list: Application, where: record.stage.name == 'Applied', count: 1 }
    - as: ann
      create: Application
      values: { job: $cook, name: Cleo, email: Cleo@Example.org }
      error: DUPLICATE
    - { as: ann, update: $cleo, values: { needsVisa: true }, error: REQUIRED }
    - { as: bob, read: $cleo, error: NOT_FOUND }
    - { as: ann, do: hire, on: $cleo }
    - { as: ann, create: Scorecard, values: { application: $cleo, score: 5 }, error: DECIDED }
    - { as: ann, do: close, on: $cook }
    - as: ann
      create: Application
      values: { job: $cook, name: Dev, email: dev@example.org }
      error: JOB_NOT_OPEN

  an interviewer sees their candidates without pay, and other scores after their own:
    - { as: ivo, read: $cleo, error: NOT_FOUND }
    - { as: ann, update: $cleo, values: { interviewers: [$ivo] } }
    - { as: ivo, read: $cleo, hidden: [salaryWish], cannot: [hire, reject] }
    - { as: ivo, read: $cook, hidden: [salary] }
    - { as: ann, create: Scorecard, name: anns, values: { application: $cleo, score: 5 } }
    - { as: ivo, read: $anns, error: NOT_FOUND }
    - { as: ivo, create: Scorecard, values: { application: $cleo, score: 3 } }
    - { as: ivo, read: $anns, expect: { score: 5 } }

  a recruiter does not see their own application:
    - as: ann
      create: Application
      name: ivos
      values: { job: $cook, name: Ivo, email: ivo@example.com }
    - { as: ann, create: Scorecard, name: verdict, values: { application: $ivos, score: 2 } }
    - { find: Member, name: membership, where: record.person == $ivo }
    - { as: ann, update: $membership, values: { role: recruiter } }
    - { as: ivo, read: $cleo }
    - { as: ivo, read: $ivos, error: NOT_FOUND }
    - { as: ivo, read: $verdict, error: NOT_FOUND }

  a rejected candidate is told in the company's words, and later forgotten:
    - { as: ann, update: $acme, values: { rejectionText: "Sorry [name], we have our [job]." } }
    - as: ann
      create: Scorecard
      name: verdict
      values: { application: $cleo, score: 2, notes: Burnt the toast. }
    - { as: ann, do: reject, on: $cleo }
    - { called: tellRejected, to: [cleo@example.org], text: "Sorry Cleo, we have our Cook." }
    - { wait: 179d }
    - { as: ann, read: $cleo, expect: { name: Cleo } }
    - { wait: 1d }
    - { as: ann, read: $cleo, expect: { state: anonymised, name: null, email: null, answers: [] } }
    - { as: ann, read: $verdict, expect: { score: 2, notes: null } }
