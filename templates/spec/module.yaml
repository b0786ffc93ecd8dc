summary: no implementation on an unsigned spec
order: 160
needs: [team]
commands: [spec]
tools: [spec, spec_evaluate, adr, escalate]
files:
  - from: extensions/spec.ts
  - from: agents/spec-writer.md
  - from: agents/grader.md
