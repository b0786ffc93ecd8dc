import fs from "node:fs";
import path from "node:path";
import { vi } from "vitest";
import { survey } from "../../src/audit/survey.ts";
import { parseAnswers } from "../../src/generate/modules/check-answers.ts";
import { entryFor, formatLock } from "../../src/generate/plan/lock.ts";
import { render } from "../../src/generate/render/render.ts";
import { remember } from "../../src/shared/input/remember.ts";
import { inPackage } from "../../src/shared/package.ts";
import { catalog, project, readTree } from "./project.ts";

const STASH = fs.readFileSync(inPackage("examples/stash/harness.answers.yaml"), "utf8");

/** What the CLI would write for these answers, lock and all, without starting it. */
export const generated = (answers = STASH) => project(filesFor(answers));

const filesFor = remember((answers) => {
  const files = render(parseAnswers(answers, "answers", catalog), catalog);
  return {
    ...Object.fromEntries(files.map((file) => [file.path, file.text])),
    ".pi/harness.yaml": answers,
    ".pi/harness.lock": formatLock(new Map(files.map((file) => [file.path, entryFor(file)]))),
    "stash.db": "rows",
    "uv.lock": "",
  };
});

export const handwritten = (files = {}) =>
  project({ ...readTree(inPackage("test/fixtures/handwritten")), "stash.db": "rows", ...files });

export const extension = (body, head = "") =>
  `${head}\nexport default function (pi) {\n${body}\n}\n`;

export function move(app, from, to) {
  fs.mkdirSync(path.dirname(app.at(to)), { recursive: true });
  fs.renameSync(app.at(from), app.at(to));
}

/** Surveys a project as its own user. `faults` has the status of each file that is not built. */
export async function look(app) {
  for (const name of ["HOME", "PI_CODING_AGENT_DIR", "XDG_CONFIG_HOME"])
    vi.stubEnv(name, app.env[name]);
  const found = await survey(app.root, catalog).finally(() => vi.unstubAllEnvs());
  const listed = found.findings.filter(({ quiet, status }) => !quiet || status !== "built");
  return {
    ...found,
    listed: listed.map((finding) => finding.path),
    faults: Object.fromEntries(
      listed.filter(({ status }) => status !== "built").map((file) => [file.path, file.status]),
    ),
    codes: found.warnings.map(({ code }) => code).filter((code) => code !== "untrusted"),
    said: (code) =>
      found.warnings
        .flatMap((warning) => (warning.code === code ? warning.message : []))
        .join("\n"),
    file: (wanted) => found.findings.find((finding) => finding.path === wanted),
  };
}

/** A git repository with these files, none of them committed. */
export async function repository(files) {
  const app = project(files);
  await app.git("init", "-q");
  return app;
}

export async function commit(app) {
  await app.git("add", "-A");
  await app.git("commit", "-qm", "A step");
}

/** 10,000 files under .pi/notes/. Links to one file are the quickest to make and to remove. */
export function writeManyNotes(app) {
  for (let folder = 0; folder < 100; folder++) {
    const note = (number) => app.at(`.pi/notes/${folder}/${number}.md`);
    app.write(note(0), "note");
    for (let number = 1; number < 100; number++) fs.linkSync(note(0), note(number));
  }
}

export const skill = (name, body = "Do it step by step.") =>
  `---\nname: ${name}\ndescription: How to ${name}.\n---\n${body}\n`;

export const GREETER = extension(
  'pi.registerCommand("greet", { handler: (_, ctx) => ctx.ui.notify("Hello") });',
);
