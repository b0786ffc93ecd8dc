summary: keeps the evidence when the model gets lost
order: 150
needs: [guard]
commands: [handoff, recover]
tools: [search_sessions]
proseTools: [search_sessions]
files:
  - from: extensions/recovery.ts
