summary: blocks or asks before harm
order: 30
preset: minimal
questions: [guard]
commands: [guard]
role: { name: guard, file: .pi/damage-control-rules.yaml }
files:
  - from: damage-control-rules.yaml.hbs
  - from: extensions/damage-control.ts
