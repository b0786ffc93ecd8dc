// Every code that a report can hold. Programs match on them, so one is never renamed or reused.

export const STATUSES = ["built", "design", "broken", "missing", "stray", "unknown"] as const;
export type Status = (typeof STATUSES)[number];

export const GRAVEST_FIRST: Status[] = ["broken", "missing", "stray", "design", "unknown"];

export const EVIDENCE = ["read", "loaded", "ran"] as const;
export type Evidence = (typeof EVIDENCE)[number];

export const KINDS = [
  "extension",
  "library",
  "rules",
  "conventions",
  "settings",
  "prompt",
  "skill",
  "theme",
  "persona",
  "expertise",
  "chain",
  "plan",
  "probe",
  "other",
] as const;
export type Kind = (typeof KINDS)[number];

/** Why a file is not built. */
export const FINDING_CODES = {
  placeholder: "It still has a `TODO(harness)` line.",
  sketch: "Its own text calls it a sketch.",
  stub: 'A handler, a function or the whole extension is empty, or throws "not implemented".',
  "gate-without-state": "A gate depends on a value that nothing ever sets.",
  "no-content": "It has no text, steps or rules yet.",
  "no-command": "A verifier has no command to run, so it can only read.",
  "no-model": "A persona cannot start, since your Pi lacks its model.",
  "rules-not-read": "No extension was found that reads these rules.",
  "chain-not-run": "No extension was found that runs this chain.",
  syntax: "It does not parse.",
  unreadable: "It is a dead link, a folder, a pipe or a binary file, or permission is denied.",
  "conflict-markers": "It contains git's conflict markers.",
  "invalid-value": "A key or a value is rejected or ignored by the code that reads the file.",
  "no-description": "A skill has no description, so Pi ignores it.",
  "undefined-name": "Code uses a name that it never defines.",
  "import-not-found": "Code imports a file that is not there, or a package that nothing declares.",
  "export-not-found":
    "Code imports a name that the other file does not export, or a part of the runtime that is not public.",
  "no-factory": "An extension has no function as its default export.",
  "dead-event": "A handler waits for an event that Pi does not have.",
  "ignored-result":
    "A handler or a tool returns a key that Pi ignores, or a value that Pi does not accept.",
  "wrong-call": "A call to Pi has too few arguments, or one that Pi ignores or does not accept.",
  "unknown-member":
    "Code uses a method, a field, an export or a tool's name that Pi does not have.",
  "hidden-command": "An extension's command has the same name as one of Pi's own.",
  "hidden-shortcut": "Pi reserves a shortcut's key, or another extension uses it.",
  "unfilled-placeholder":
    "A prompt has a placeholder that Pi does not fill, or text that Pi mistakes for one.",
  "absolute-link":
    "It is a link to a place on one person's machine, so it is dead in every other clone.",
  "not-applied": "The answers have changed since the files were written.",
  "unknown-tool":
    "A persona lists a tool that nothing registers, or that its child Pi will not have.",
  "unknown-agent": "A chain or a team names an agent that does not exist.",
  "same-name": "Two agents have the same name, so neither can start.",
  "runtime-differs": "A file of `.pi/lib/` is not this release's.",
  "lock-damaged": "`.pi/harness.lock` does not parse.",
  "load-failure": "An extension stops Pi, hangs, or throws.",
  "passed-over": "Pi found the file, and reported a problem with it.",
  shadowed: "Another skill, prompt, theme or command has the same name, and is used instead.",
  "probe-failed": "It did not do in Pi what a probe expects.",
  "missing-file": "The lock or an extension needs it, and it is not on disk.",
  "missing-runtime": "A file of `.pi/lib/` is not on disk.",
  "not-installed": "Extensions import packages that are declared and not installed.",
  misplaced: "It is in a folder, or has a name, that Pi does not look for.",
  "turned-off": "A setting or an ignore file stops Pi from loading it.",
  "no-origin": "Audit cannot tell what reads it.",
  "too-large": "It is too large for audit to read.",
};
export type FindingCode = keyof typeof FINDING_CODES;

/** Problems that do not make any one file broken. */
export const WARNING_CODES = {
  untrusted: "Pi does not trust the folder, so `pi -p` skips `.pi/`.",
  unguarded: "Audit was started in a subfolder, where Pi loads no guard.",
  "unguarded-children": "An extension starts child agents without the guard.",
  "guard-stops-nothing": "The project's guards let every standard harmful call through.",
  "breaks-cache":
    "An extension changes text sent in an earlier request, so the provider's cache is lost.",
  "guards-nothing": "A guarded path matches nothing, and may be misspelt.",
  "env-not-ignored": "Git does not ignore a `.env` file, or one with a secret is committed.",
  "stale-reference": "A file names a path, a script or a target that git shows is gone.",
  "child-start":
    "An extension starts a child Pi that loses the conventions, whose failure it cannot see, or that it cannot stop.",
  "always-loaded": "Scripts choose between extensions, but Pi loads all of them anyway.",
  "not-in-pi": "An instruction relies on a feature of another agent that Pi lacks.",
  "dead-link": "A skill or another instruction points to a file that is not there.",
  "author-path": "A file names a path in one person's checkout.",
  incomplete: "A check could not finish, so the report may lack what it would have found.",
  "older-release": "An earlier release wrote the harness, and `update` is due.",
  "dead-setting": "A key of `.pi/settings.json` does nothing.",
  "dead-path": "Settings or a script name a path that is not there.",
  "skill-hidden": "An ignore file hides a skill from Pi.",
  "tool-clash": "Two extensions have a tool of the same name, so Pi will not start.",
  "command-clash":
    "Two extensions have a command of the same name, so Pi numbers them. Or a prompt has the name of one of Pi's commands, which runs instead when no argument is given.",
  "git-ignored": "Git ignores a harness file, so a clone lacks it.",
  secret: "A file that git does not ignore seems to contain a secret.",
  "model-unknown": "Your Pi lacks a model that the harness routes to.",
  "model-not-chosen": "Pi does not start on the model that settings name.",
  "personal-settings": "Your personal settings have a mistake, or git does not ignore them.",
  conflict: "An update left a conflict open.",
  "unfinished-run": "A command that writes was cut off.",
  "unused-rent": "With `--usage`: a file adds to every request, and no session used it.",
  "always-allowed": "With `--usage`: the guard asks about a rule, and the answer is always yes.",
  "agent-folder": "`.pi/agent/` is laid out as a user's own Pi folder, and was not audited.",
  "not-approved": "Extensions were read and not run, since Pi does not trust the folder.",
  "not-run": "An extension needs a file or a variable that the audit's copy lacks.",
  "no-recorder": "Audit could not intercept this Pi's shell commands, so no probe was run.",
  "pi-unusable": "A Pi is installed and could not be run. Audit exits 1.",
  "pi-version": "Pi is too old, or a probe failed in one that is newer than those tested.",
  "idle-probe": "A probe of a team's module covers a path that no module writes.",
  "team-modules-absent": "The team's modules are not here, so their probes were not run.",
  "too-many-files": "`.pi/` has more files than audit's limit.",
};
export type WarningCode = keyof typeof WARNING_CODES;
