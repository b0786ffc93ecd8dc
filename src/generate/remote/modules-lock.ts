// `.pi/harness-modules.lock`: the team's modules that are installed, at the pinned commit. With it, a clone needs neither network nor credentials.
// It is one file, so that no formatter, test runner or ignore rule of the project's takes a template for its own.
import * as z from "zod";
import { attempt } from "../../shared/disk.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import type { Pinned } from "../modules/catalog.ts";
import { block, sha256 } from "../plan/lock.ts";
import { projectPath } from "../plan/parse-lock.ts";
import { helpers } from "../render/helpers.ts";

const HEADER =
  "# The team's modules, as create-harness fetched them. Do not edit it. `update --from` moves it.";

const schema = z.strictObject({
  version: z.literal(1),
  from: z.string(),
  commit: z.string(),
  others: z.array(projectPath),
  sha256: z.string(),
  files: z.record(projectPath, z.string()),
});

const inOrder = (files: Pinned["files"]) => [...files].sort(([a], [b]) => (a < b ? -1 : 1));

/** It shows an edit or a git merge, after which the files are no longer that commit's. */
const digestOf = ({ from, commit, others, files }: Pinned): string =>
  sha256(JSON.stringify([from, commit, others, inOrder(files)]));

export function formatModulesLock(pinned: Pinned): string {
  const { yaml, json } = helpers;
  const lines = [
    HEADER,
    "version: 1",
    `from: ${yaml(pinned.from)}`,
    `commit: ${yaml(pinned.commit)}`,
    `others: ${json(pinned.others)}`,
    `sha256: ${json(digestOf(pinned))}`,
    "files:",
    ...inOrder(pinned.files).map(([file, text]) => `  ${yaml(file)}: ${block(text)}`),
  ];
  return `${lines.join("\n")}\n`;
}

/** Undefined unless it is whole. */
export function parseModulesLock(text: string | undefined): Pinned | undefined {
  const { data } = schema.safeParse(text && attempt(() => yamlValue(text)));
  if (!data) return undefined;
  const pinned = {
    from: data.from,
    commit: data.commit,
    others: data.others,
    files: new Map(Object.entries(data.files)),
  };
  return digestOf(pinned) === data.sha256 ? pinned : undefined;
}
