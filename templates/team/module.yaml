summary: leads that can only delegate, and what they learned
order: 110
preset: default
needs: [guard]
commands: [lead, verify, chain]
tools: [dispatch, run_check, read_git]
proseTools: [dispatch, run_check]
folders: [.pi/agents]
files:
  - from: extensions/dispatch.ts
  - from: agents/expertise/lead.md.hbs
    to: .pi/agents/expertise/{{item.name}}-lead.md
    each: leads
    once: true
