version: 1
name: /page passes on what the user typed.
covers: [.pi/prompts/page.md]
alone: true
steps:
  - prompt: /page The queue is stuck.
    expect: [{ request: 1, has: The queue is stuck. }]
