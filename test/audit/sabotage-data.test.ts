import { FILE } from "../support/audit.ts";
import { deleted, edit, movedTo, overwrite, testSabotages } from "../support/sabotage.ts";

testSabotages([
  { file: FILE.conventions, how: "emptied", status: "design", change: overwrite("\n") },
  { file: FILE.conventions, ...movedTo("APPEND_SYSTEM.md") },
  { file: FILE.settings, how: "with a comment", change: edit("{\n", "{\n  // routing\n") },
  {
    file: FILE.settings,
    how: "with a value of the wrong type",
    change: edit('"defaultModel": "big"', '"defaultModel": 3'),
  },
  {
    file: FILE.rules,
    how: "with bad YAML",
    change: edit("noDeletePaths:", "noDeletePaths: ["),
    blocks: [FILE.guard],
  },
  {
    file: FILE.rules,
    how: "with a misspelt key",
    change: edit("noDeletePaths:", "noDeletPaths:"),
    blocks: [FILE.guard],
  },
  {
    file: FILE.rules,
    how: "with a bad pattern",
    change: edit("bashToolPatterns:", "$&\n  - { pattern: '(', reason: x }"),
  },
  { file: FILE.rules, ...deleted, blocks: [FILE.guard] },
  { file: FILE.plan, how: "left with a heading", status: "design", change: overwrite("# Plan\n") },
  { file: FILE.plan, ...deleted },
  {
    file: FILE.prompt,
    how: "with bad frontmatter",
    change: edit("description:", "description: ["),
  },
  { file: FILE.prompt, ...movedTo(".pi/prompts/feeds/triage-fetch.md") },
  { file: FILE.skill, how: "with no description", change: edit(/^description:.*\n/m, "") },
  { file: FILE.skill, ...movedTo(".pi/skills/add-feed-source/skill.md") },
  { file: FILE.theme, how: "with a token gone", change: edit(/ *"mdHeading".*\n/, "") },
  {
    file: FILE.theme,
    how: "with an undefined colour",
    change: edit(/"mdHeading": ".*"/, '"mdHeading": "nowhere"'),
  },
  {
    file: FILE.verifier,
    how: "with a misspelt tool",
    change: edit("[read, grep", "[reed, grep"),
    blocks: [FILE.chain],
  },
  {
    file: FILE.verifier,
    how: "given a tool that writes",
    change: edit("[read, grep", "[write, read, grep"),
  },
  { file: FILE.verifier, ...deleted, blocks: [FILE.chain] },
  {
    file: FILE.chain,
    how: "with an unknown agent",
    change: edit("agent: worker", "agent: wroker"),
  },
  { file: FILE.chain, how: "with bad YAML", change: edit("  steps:", " steps:") },
  { file: FILE.chain, how: "handing nothing on", change: edit(/The (audit|report): \$INPUT/g, "") },
  { file: FILE.extraction, how: "emptied", status: "design", change: overwrite("") },
  {
    file: FILE.storage,
    how: "with a placeholder",
    status: "design",
    change: edit(/## Lessons[\s\S]*/, "TODO(harness): write the lessons\n"),
  },
  { file: FILE.interface, ...deleted },
]);
