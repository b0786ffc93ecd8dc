summary: the plan, and each change to it, before the next model call
order: 60
preset: default
questions:
  - key: plan.goal
    ask: The goal of the work ahead, for PLAN.md
    hint: one sentence, or Enter to write it later
    once: true
role: { name: injector, file: PLAN.md }
files:
  - from: PLAN.md.hbs
    to: PLAN.md
    once: true
  - from: extensions/plan-injector.ts
