version: 1
name: It blocks tools until a task is in progress, also after a reload.
covers: [.pi/extensions/tilldone.ts]
alone: true
steps:
  # The owner may have chosen another default.
  - prompt: /tilldone on
  - prompt: Work without a task, then with one.
    model:
      - { call: bash, args: { command: pwd } }
      - calls:
          - { call: tilldone, args: { action: add, tasks: [Probe] } }
          - { call: tilldone, args: { action: start, id: 1 } }
          - { call: bash, args: { command: pwd } }
    expect:
      - { call: 1, is: blocked }
      - { call: 2, is: allowed }
      - { call: 4, is: allowed }
  - prompt: /reload
  - prompt: Go on, finish, and try again.
    model:
      - { call: bash, args: { command: pwd } }
      - { call: tilldone, args: { action: done, id: 1 } }
      - { call: bash, args: { command: pwd } }
    expect:
      - { call: 1, is: allowed }
      - { call: 3, is: blocked }
  - prompt: /tilldone off
  - prompt: Work with the gate off.
    model: [{ call: bash, args: { command: pwd } }]
    expect: [{ call: 1, is: allowed }]
