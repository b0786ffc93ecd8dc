summary: no work until exactly one task is in progress
order: 50
preset: default
commands: [tilldone]
tools: [tilldone]
files:
  - from: extensions/tilldone.ts.hbs
