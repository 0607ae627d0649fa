people:
  ann: { name: Ann Example, roles: [account] }
  bob: { name: Bob Sample, roles: [account] }

setup:
  - { as: ann, create: Company, name: acme, values: { name: Acme } }
  - { as: bob, create: Company, name: bolt, values: { name: Bolt } }
  - as: ann
    within: $acme
    create: Job
    name: baker
    values: { title: Baker, salary: 31000, questions: [{ question: "Why bread?" }] }

scenarios:
  the public sees a company and its job only while the job is open:
    - { list: Company, count: 0 }
    - { list: Job, count: 0 }
    - { as: ann, do: publish, on: $baker }
    - { read: $acme, expect: { slug: acme }, hidden: [plan, members, rejectionText] }
    - { read: $baker, expect: { title: Baker }, hidden: [salary, lead, applications] }
    - { list: Company, count: 1 }

  a visitor applies through the careers page, and is thanked:
    - { as: ann, do: publish, on: $baker }
    - create: Application
      form: /careers/acme/JOB-001/apply
      name: cleo
      values:
        name: Cleo Candidate
        email: cleo@example.org
        answers: [{ question: "Why bread?", answer: The smell. }]
    - { called: thankApplicant, to: [cleo@example.org] }
    - { as: ann, read: $cleo, expect: { job: $baker } }
    - { as: bob, read: $cleo, error: NOT_FOUND }

  the questions are those of the job:
    - { as: ann, do: publish, on: $baker }
    - create: Application
      form: /careers/acme/JOB-001/apply
      values: { name: Cleo, email: cleo@example.org, answers: [{ question: "An easier one?" }] }
      error: OTHER_QUESTIONS
