summary: the plan, and each change to it, before the next model call
order: 60
preset: default
questions: [plan]
files:
  - from: PLAN.md.hbs
    to: PLAN.md
    once: true
  - from: extensions/plan-injector.ts
