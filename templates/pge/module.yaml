summary: a planner, a generator and an evaluator, in a loop
order: 140
needs: [team]
commands: [pge]
files:
  - from: extensions/pge.ts
  - from: agents/planner.md
  - from: agents/generator.md
  - from: agents/evaluator.md.hbs
