# Invented companies and people. `ninefold dev` plays these steps so that the last ends now.
people:
  ann: { name: Ann Example, roles: [account] }
  bob: { name: Bob Sample, roles: [account] }
  rae: { name: Rae Mockup, roles: [account] }
  ivo: { name: Ivo Tester, roles: [account] }
  noa: { name: Noa Newcomer, roles: [account] }
  ada: { name: Ada Admin, roles: [admin] }

setup:
  # Ann owns the bakery and Bob the airline. Rae recruits for one and interviews for the other.
  - { as: ann, create: Company, name: acme, values: { name: Acme Bakery } }
  - { as: bob, create: Company, name: bolt, values: { name: Bolt Air } }
  - { as: ann, update: $acme, values: { logo: files/acme.png, color: orange } }
  - { as: ada, update: $bolt, values: { plan: paid } }
  - as: ann
    within: $acme
    create: Invitation
    name: raeToAcme
    values: { email: rae@example.com, role: recruiter }
  - as: ann
    within: $acme
    create: Invitation
    name: ivoToAcme
    values: { email: ivo@example.com, role: interviewer }
  - as: bob
    within: $bolt
    create: Invitation
    name: raeToBolt
    values: { email: rae@example.com, role: interviewer }
  - { as: rae, do: accept, on: $raeToAcme }
  - { as: ivo, do: accept, on: $ivoToAcme }
  - { as: rae, do: accept, on: $raeToBolt }

  # A job of half a year ago, whose rejected candidate has been forgotten by now.
  - {
      as: rae,
      within: $acme,
      create: Job,
      name: driver,
      values: { title: Driver, location: Leeds },
    }
  - { as: rae, do: publish, on: $driver }
  - as: rae
    create: Application
    name: dev
    values: { job: $driver, name: Dev Dummy, email: dev@example.org }
  - as: rae
    create: Application
    name: eli
    values: { job: $driver, name: Eli Exemplar, email: eli@example.org }
  - { as: ann, do: hire, on: $dev }
  - { as: rae, do: reject, on: $eli }
  - { as: rae, do: close, on: $driver }
  - { wait: 185d }

  - as: rae
    within: $acme
    create: Job
    name: baker
    values:
      title: Baker
      location: Leeds
      salary: 31000
      description: Bread and pastry, from four in the morning.
      questions: [{ question: "Which loaf are you proud of?" }, { question: "When can you start?" }]
  - { as: rae, do: publish, on: $baker }
  - { as: ann, within: $acme, create: Job, values: { title: Shop manager, location: York } }
  - as: rae
    create: Application
    name: cleo
    values: { job: $baker, name: Cleo Candidate, email: cleo@example.org, salaryWish: 33000 }
  - create: Application
    form: /careers/acme-bakery/JOB-002/apply
    name: finn
    values: { name: Finn Fictional, email: finn@example.org }
  - as: rae
    create: Application
    name: gus
    values: { job: $baker, name: Gus Guesswork, email: gus@example.org }
  - { wait: 2d }
  - { as: rae, do: reject, on: $gus }
  - { find: Stage, name: interview, where: record.company == $acme && record.name == 'Interview' }
  - as: rae
    update: $cleo
    values:
      stage: $interview
      interviewers: [$ann, $ivo]
      answers:
        - { question: "Which loaf are you proud of?", answer: A rye sourdough. }
        - { question: "When can you start?", answer: In a month. }
  - {
      as: ann,
      create: Scorecard,
      values: { application: $cleo, score: 5, notes: Knows her ovens. },
    }

  - as: bob
    within: $bolt
    create: Job
    name: pilot
    values: { title: Pilot, location: Bristol, salary: 78000 }
  - { as: bob, do: publish, on: $pilot }
  - as: bob
    create: Application
    name: hana
    values: { job: $pilot, name: Hana Hypothetical, email: hana@example.org, interviewers: [$rae] }
  - as: bob
    create: Application
    name: jo
    values: { job: $pilot, name: Jo Placeholder, email: jo@example.org }
  - as: bob
    within: $bolt
    create: Invitation
    values: { email: ivo@example.com, role: recruiter }
