// Made by `npm run snapshots` from proseTools in each templates/*/module.yaml. Do not edit it.
export const MODULE_PROSE_TOOLS = [
  "tilldone",
  "dispatch",
  "run_check",
  "search_sessions",
  "spec",
  "spec_evaluate",
  "adr",
  "escalate",
  "start_run",
  "archive_artifact",
  "finish_run",
];
