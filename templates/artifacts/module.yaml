summary: keeps what a run made, and runs best-of-N
order: 170
needs: [team]
commands: [best-of]
tools: [start_run, archive_artifact, finish_run]
proseTools: [start_run, archive_artifact, finish_run]
files:
  - from: extensions/artifacts.ts
  - from: skills/run-artifacts/SKILL.md
  - from: agents/judge.md.hbs
