summary: the plan, re-read from disk for every model call
order: 60
preset: default
questions: [plan]
files:
  - from: PLAN.md.hbs
    to: PLAN.md
    once: true
  - from: extensions/plan-injector.ts
