# Invented people and tickets. `ninefold dev` plays these steps so that the last ends now.
people:
  abe: { name: Abe Example, roles: [agent] }
  ivy: { name: Ivy Sample, roles: [agent] }
  lea: { name: Lea Mockup, roles: [lead] }
  cal: { name: Cal Fictional, roles: [customer] }
  dot: { name: Dot Specimen, roles: [customer] }
  ada: { name: Ada Admin, roles: [admin] }

setup:
  # Solved in time, and rated.
  - as: cal
    create: Ticket
    name: invoice
    values:
      topic: billing
      subject: Last month's invoice shows our old address
      description: We moved to 12 Example Street. Could you issue it again?
  - { as: ivy, do: take, on: $invoice }
  - { as: ivy, do: solve, on: $invoice, input: { solution: A corrected invoice is on its way. } }
  - { wait: 1d }
  - { as: cal, do: rate, on: $invoice, input: { rating: 5 } }
  - { wait: 6d }

  # Solved late.
  - as: dot
    create: Ticket
    name: export
    values:
      topic: fault
      subject: The export stops after 1,000 rows
      description: The file ends in the middle of our customer list, without any message.
  - { as: abe, do: take, on: $export }
  - { as: abe, update: $export, values: { priority: urgent } }
  - as: abe
    create: Reply
    values: { ticket: $export, internal: true, text: Reproduced. It is the page size again. }
  - { wait: 6d }
  - { as: abe, do: solve, on: $export, input: { solution: Fixed today. Sorry for the wait. } }
  - { as: dot, do: rate, on: $export, input: { rating: 3 } }

  # From the public form. It closes by itself.
  - create: Ticket
    name: quote
    values:
      contactName: Val Visitor
      contactEmail: val@example.org
      topic: billing
      subject: Is there a discount for charities?
      description: We would need about fifteen seats.
  - { as: ivy, do: take, on: $quote }
  - { as: ivy, do: solve, on: $quote, input: { solution: "Yes, 30%. I have emailed you a quote." } }
  - { wait: 9d }

  # Past its deadline by now.
  - as: cal
    create: Ticket
    name: sync
    values:
      topic: fault
      subject: Calendar entries appear twice
      description: Since Monday **every** meeting is shown twice on my phone.
      attachments: [files/sync-log.txt]
  - { as: lea, do: assign, on: $sync, input: { agent: $abe } }
  - { as: abe, update: $sync, values: { priority: urgent } }
  - { as: abe, do: askCustomer, on: $sync, input: { question: Does it happen in the browser too? } }
  - { wait: 3h }
  - { as: cal, create: Reply, values: { ticket: $sync, text: "No, only on the phone." } }
  - as: abe
    create: Reply
    values: { ticket: $sync, internal: true, text: Passed to the mobile team. No answer yet. }
  - { wait: 5d }

  - as: dot
    create: Ticket
    name: signIn
    values:
      topic: account
      subject: A colleague cannot sign in
      description: She is told that her account does not exist.
  - { as: ivy, do: take, on: $signIn }
  - { as: ivy, do: askCustomer, on: $signIn, input: { question: Which address does she use? } }
  - { wait: 1d }

  - as: cal
    create: Ticket
    name: seats
    values:
      topic: account
      subject: Add three seats
      description: Three people start next week.
  - { as: abe, do: take, on: $seats }
  - { as: abe, do: solve, on: $seats, input: { solution: Done. You can invite them now. } }

  # An agent takes one down from a phone call.
  - as: ivy
    create: Ticket
    name: logo
    values:
      customer: $dot
      priority: low
      subject: Put our logo on the reports
      description: Dot rang to ask whether the PDF reports can carry their logo.
  - { as: ivy, do: take, on: $logo }
  - as: ivy
    create: Reply
    values: { ticket: $logo, text: They can. I will set it up this week. }
  - { wait: 4h }

  - as: dot
    create: Ticket
    name: search
    values:
      topic: fault
      subject: Search misses names with accents
      description: Looking for "Zoe" does not find Zoë.
  - { as: abe, do: take, on: $search }
  - create: Ticket
    values:
      contactName: Pat Placeholder
      contactEmail: pat@example.net
      topic: account
      subject: The link to reset my password has expired
      description: I only saw the email the next morning.
