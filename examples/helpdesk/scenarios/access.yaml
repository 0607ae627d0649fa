people:
  cal: { roles: [customer] }
  dot: { roles: [customer] }
  abe: { roles: [agent] }
  lea: { roles: [lead] }

setup:
  - as: cal
    create: Ticket
    name: ticket
    values: { subject: No export, description: The button does nothing. }
    expect: { number: HD-00001, state: new, contactName: Cal, contactEmail: cal@example.com }

scenarios:
  a visitor can send a ticket and nothing else:
    - { create: Ticket, values: { subject: Prices, description: How much? }, error: REQUIRED }
    - create: Ticket
      name: question
      values:
        contactName: Val
        contactEmail: val@example.org
        subject: Prices
        description: How much?
      cannot: [read]
    - { called: announceTicket, times: 2 }
    - { read: $question, error: NOT_FOUND }
    - { list: Ticket, error: FORBIDDEN }
    - { create: Reply, values: { ticket: $question, text: Hello? }, error: FORBIDDEN }
    - { as: abe, read: $question, expect: { customer: null, priority: normal } }

  a visitor's ticket is shown to the account with its address, until it has a customer:
    - create: Ticket
      name: earlier
      values:
        contactName: Cal
        contactEmail: Cal@Example.com
        subject: Hello
        description: It is me.
    - { as: dot, read: $earlier, error: NOT_FOUND }
    - { as: cal, create: Reply, values: { ticket: $earlier, text: Any news? } }
    - { as: cal, list: Ticket, count: 2 }
    - { as: abe, update: $earlier, values: { customer: $dot } }
    - { as: cal, read: $earlier, error: NOT_FOUND }

  a visitor follows and answers their ticket by its link:
    - create: Ticket
      name: question
      values:
        { contactName: Val, contactEmail: val@example.org, subject: Prices, description: Well? }
    - { called: sendLink, times: 1, to: [val@example.org], text: /_/link# }
    - { as: abe, do: take, on: $question }
    - {
        as: abe,
        create: Reply,
        values: { ticket: $question, internal: true, text: A tyre kicker. },
      }
    - { as: abe, do: askCustomer, on: $question, input: { question: Of which plan? } }
    - { called: tellVisitor, to: [val@example.org], text: /_/link# }
    - { as: &val { link: requester, of: $question }, list: Reply, count: 1 }
    - { as: *val, read: $abe, hidden: [email] }
    - { as: *val, read: $ticket, error: NOT_FOUND }
    - { as: *val, create: Reply, values: { ticket: $question, text: The small one. } }
    - { called: tellAgent, to: [$abe], subject: Val replied }
    - { as: *val, read: $question, expect: { state: open }, hidden: [priority] }

  only agents set the priority:
    - as: cal
      create: Ticket
      values: { subject: Now, description: Please., priority: urgent }
      error: FORBIDDEN
    - { as: cal, read: $ticket, hidden: [priority, dueAt, missedDeadline], cannot: [update, take] }

  customers know the agents but not one another:
    - { as: dot, list: Ticket, count: 0 }
    - { as: dot, create: Reply, values: { ticket: $ticket, text: Me too. }, error: FORBIDDEN }
    - { as: dot, read: $cal, error: NOT_FOUND }
    - { as: dot, read: $abe, expect: { name: Abe }, hidden: [email] }

  an internal note never reaches the customer:
    - as: abe
      create: Reply
      name: note
      values: { ticket: $ticket, text: User error., internal: true }
    - { called: tellCustomer, times: 0 }
    - { as: abe, create: Reply, name: answer, values: { ticket: $ticket, text: We are on it. } }
    - { called: tellCustomer, times: 1 }
    - { as: abe, read: $ticket, expect: { replies: [$note, $answer] } }
    - { as: cal, read: $ticket, expect: { replies: [$answer] } }
    - { as: cal, read: $answer, expect: { text: We are on it. }, hidden: [internal] }
    - { as: cal, read: $note, error: NOT_FOUND }
    - { as: cal, list: Reply, where: record.text.contains('error'), count: 0 }
    - as: cal
      create: Reply
      values: { ticket: $ticket, text: Psst., internal: true }
      error: FORBIDDEN

  a customer attaches a log:
    - as: cal
      create: Reply
      name: log
      values: { ticket: $ticket, text: Here it is., attachments: [files/sync-log.txt] }
    - { as: abe, read: $log, expect: { attachments: [files/sync-log.txt] } }

  what was said stays said:
    - { as: abe, create: Reply, name: answer, values: { ticket: $ticket, text: We are on it. } }
    - { as: abe, update: $answer, values: { internal: true }, error: FORBIDDEN }
    - { as: lea, delete: $answer, error: FORBIDDEN }

  a lead assigns tickets to agents, and deletes spam:
    - { as: abe, do: assign, on: $ticket, input: { agent: $abe }, error: FORBIDDEN }
    - { as: lea, do: assign, on: $ticket, input: { agent: $cal }, error: INVALID }
    - as: lea
      do: assign
      on: $ticket
      input: { agent: $abe }
      expect: { state: open, assignee: $abe }
    - { called: tellAssignee, times: 1 }
    - as: abe
      create: Reply
      values: { ticket: $ticket, text: Looks like spam., internal: true }
    - { as: abe, delete: $ticket, error: FORBIDDEN }
    - { as: lea, delete: $ticket }
    - { as: lea, list: Reply, count: 0 }
