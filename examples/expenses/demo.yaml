# Invented people and claims. `ninefold dev` plays these steps so that the last ends now.
people:
  eve: { name: Eve Example, roles: [employee], manager: $mia }
  oli: { name: Oli Sample, roles: [employee], manager: $mia }
  mia: { name: Mia Mockup, roles: [manager], manager: $fay }
  fay: { name: Fay Fictional, roles: [finance, manager] }
  ada: { name: Ada Admin, roles: [admin, employee], manager: $mia }

setup:
  # Three months of claims that have been paid.
  - as: eve
    create: Claim
    name: galway
    values:
      purpose: Client workshop in Galway
      lines:
        - { spentOn: =today - duration('4d'), category: travel, amount: 48.60 }
        - { spentOn: =today - duration('4d'), category: lodging, amount: 139.00 }
        - { spentOn: =today - duration('3d'), category: meals, amount: 27.45 }
  - { as: eve, do: submit, on: $galway }
  - { wait: 1d }
  - { as: mia, do: approve, on: $galway }
  - { reply: payout, status: 201, body: { id: PAY-1041 } }
  - { wait: 31d }

  - as: oli
    create: Claim
    name: fair
    values:
      purpose: Trade fair in Lisbon
      lines:
        - { spentOn: =today - duration('9d'), category: travel, amount: 312.80 }
        - { spentOn: =today - duration('6d'), category: lodging, amount: 684.00 }
        - { spentOn: =today - duration('7d'), category: meals, amount: 41.20 }
        - { spentOn: =today - duration('8d'), category: other, amount: 250.00 }
  - { as: oli, do: submit, on: $fair }
  - { wait: 20h }
  - { as: mia, do: approve, on: $fair }
  - { as: fay, comment: $fair, text: What is the 250.00 under "other"? }
  - as: oli
    comment: $fair
    text: The exhibitor's pass. It could only be paid by card at the door.
  - { as: fay, update: $fair, values: { auditNote: Pass checked against the price list. } }
  - { as: fay, do: countersign, on: $fair }
  - { reply: payout, status: 201, body: { id: PAY-1107 } }
  - { wait: 30d }

  - as: mia
    create: Claim
    name: course
    values:
      purpose: First-aid course
      lines:
        - { spentOn: =today - duration('2d'), category: other, amount: 395.00 }
        - { spentOn: =today - duration('2d'), category: travel, amount: 12.40 }
  - { as: mia, do: submit, on: $course }
  - { as: fay, do: approve, on: $course }
  - { reply: payout, status: 400 }
  - { wait: 1d }
  - { as: fay, do: payByHand, on: $course, input: { reference: TRANSFER-88 } }
  - { wait: 20d }

  - as: eve
    create: Claim
    name: cork
    values:
      purpose: Site survey in Cork
      lines:
        - { spentOn: =today - duration('1d'), category: travel, amount: 71.30 }
        - { spentOn: =today - duration('1d'), category: meals, amount: 18.90 }
  - { as: eve, do: submit, on: $cork }
  - { as: mia, do: approve, on: $cork }
  - { reply: payout, status: 201, body: { id: PAY-1232 } }
  - { wait: 4d }

  # Waiting for long enough that the manager has been reminded.
  - as: ada
    create: Claim
    name: cables
    values:
      purpose: Cables for the meeting room
      lines:
        - { spentOn: =today, category: other, amount: 34.99 }
  - { as: ada, do: submit, on: $cables }
  - { wait: 2d }

  # The bank turned this one down.
  - as: oli
    create: Claim
    name: taxi
    values:
      purpose: Airport taxi
      lines:
        - { spentOn: =today - duration('1d'), category: travel, amount: 42.00 }
  - { as: oli, do: submit, on: $taxi }
  - { as: mia, do: approve, on: $taxi }
  - { reply: payout, status: 422, body: { error: account closed } }
  - { as: fay, comment: $taxi, text: The bank says that your account is closed. Has it changed? }

  # Sent back to its claimant.
  - as: eve
    create: Claim
    name: lunch
    values:
      purpose: Lunch with a supplier
      lines:
        - { spentOn: =today - duration('2d'), category: meals, amount: 56.50 }
  - { as: eve, do: submit, on: $lunch }
  - { wait: 1d }
  - { as: mia, do: sendBack, on: $lunch, input: { reason: Please attach the receipt. } }

  # Large enough to need finance.
  - as: eve
    create: Claim
    name: conference
    values:
      purpose: Design conference in Copenhagen
      lines:
        - { spentOn: =today - duration('20d'), category: other, amount: 590.00 }
        - { spentOn: =today - duration('6d'), category: travel, amount: 228.15 }
        - { spentOn: =today - duration('3d'), category: lodging, amount: 465.00 }
        - { spentOn: =today - duration('4d'), category: meals, amount: 52.75 }
  - { as: eve, do: submit, on: $conference }
  - { as: mia, comment: $conference, text: Agreed in the **training budget**. Over to finance. }
  - { as: mia, do: approve, on: $conference }
  - { wait: 1d }

  # Approved, and the bank has not answered yet.
  - as: oli
    create: Claim
    name: belfast
    values:
      purpose: Customer visit in Belfast
      lines:
        - { spentOn: =today - duration('2d'), category: travel, amount: 39.98 }
        - { spentOn: =today - duration('2d'), category: meals, amount: 16.80 }
  - { as: oli, do: submit, on: $belfast }
  - { as: mia, do: approve, on: $belfast }

  - as: eve
    create: Claim
    name: limerick
    values:
      purpose: Recruiting day in Limerick
      lines:
        - { spentOn: =today - duration('1d'), category: travel, amount: 64.20 }
        - { spentOn: =today - duration('1d'), category: meals, amount: 22.10 }
  - { as: eve, do: submit, on: $limerick }

  - as: oli
    create: Claim
    values:
      purpose: Parking at the depot
      lines:
        - { spentOn: =today, category: travel, amount: 9.00 }
