summary: no implementation on an unsigned spec
order: 160
needs: [team]
commands: [spec]
tools: [spec, spec_evaluate, adr, escalate]
proseTools: [spec, spec_evaluate, adr, escalate]
folders: [.pi/spec]
files:
  - from: extensions/spec.ts
    # Jest would take spec.ts for a test.
    to: .pi/extensions/spec{{#if surroundings.jest}}-gate{{/if}}.ts
  - from: agents/spec-writer.md
  - from: agents/grader.md
