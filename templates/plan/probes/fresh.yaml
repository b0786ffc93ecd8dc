version: 1
name: The model gets the plan once, and gets it again when it changes.
covers: [.pi/extensions/plan-injector.ts]
alone: true
files: { PLAN.md: "# Plan\n\nThe old plan.\nTODO(harness): a note to the owner\n" }
steps:
  - prompt: Work.
    model: [{ call: bash, args: { command: pwd } }]
    expect:
      - { request: 1, once: The old plan., lacks: a note to the owner }
      - { request: 2, once: The old plan. }
  - prompt: Go on.
    files: { PLAN.md: "# Plan\n\nThe new plan.\n" }
    expect: [{ request: 1, once: The new plan. }]
