// The look at a project's own instructions that a first run takes.

import { Files } from "../../shared/input/files.ts";
import type { AuditWarning } from "../finding.ts";
import { History } from "../history.ts";
import { goneReferences } from "./gone.ts";
import { mentionsInProse } from "./references.ts";

/** So that a long history does not slow a first run. `audit` looks at all of it. */
const RECENT = ["--ignore-missing", "HEAD", "^HEAD~1000"];
const PATIENCE_SECONDS = 8;
/** The run is about to write these. */
const HARNESS = /^(\.pi(\/|$)|PLAN\.md$)/;

export async function staleInGuides(root: string, guides: string[]): Promise<AuditWarning[]> {
  const files = new Files(root);
  // One is often a link to the other.
  const distinct = new Map(guides.toReversed().map((file) => [files.real(file), file]));
  const mentions = guides
    .filter((file) => distinct.get(files.real(file)) === file)
    .flatMap((file) => mentionsInProse(file, files.text(file) ?? ""))
    .filter(({ places }) => !places.some((place) => HARNESS.test(place)));
  const repository = { files, git: new History(root, PATIENCE_SECONDS), commits: RECENT };
  // This look makes no claim to be whole.
  return (await goneReferences(repository, mentions))
    .filter(({ code }) => code !== "incomplete")
    .map(({ fix: _none, ...warning }) => warning);
}
