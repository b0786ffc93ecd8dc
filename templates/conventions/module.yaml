summary: the project's rules, in every prompt
order: 10
preset: minimal
questions: [conventions]
files:
  - from: APPEND_SYSTEM.md.hbs
