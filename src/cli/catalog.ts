import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { parseDocument } from "yaml";
import { type Catalog, loadCatalog } from "../generate/modules/catalog.ts";
import { UserError } from "../shared/errors.ts";
import { textOrNone } from "../shared/input/text.ts";
import { ANSWERS } from "../shared/paths.ts";

/** Empty if they cannot be read: whoever needs them says why. */
export const storedAnswers = (root: string): string => textOrNone(path.join(root, ANSWERS));

/** One key of answers that cannot be checked yet, since checking needs the catalog. */
export const peek = (answers: string | undefined, key: string): unknown =>
  answers && new RegExp(`^[^#\\n]*\\b${key}["']?:`, "m").test(answers)
    ? parseDocument(answers).get(key)
    : undefined;

/** Our modules, and a team's: from `--from`, or else from the `from` of the given answers or the project's. */
export async function openCatalog(root: string, flag?: string, given?: string): Promise<Catalog> {
  const stored = peek(given, "from") ?? peek(storedAnswers(root), "from");
  const from = flag ? path.relative(root, flag).replaceAll(path.sep, "/") || "." : stored;
  if (typeof from !== "string") return loadCatalog();

  const folder = path.resolve(root, from);
  const source = flag ? `--from ${flag}` : `${ANSWERS}  from: ${from}`;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new MissingFolder(
      `${source} is not a folder. Fetch the team's modules, or name their place with --from.`,
    );
  }
  if (!readdirSync(folder).some((name) => existsSync(path.join(folder, name, "module.yaml")))) {
    throw new UserError(
      `${source} holds no module. Name the folder above the modules: each is <name>/module.yaml.`,
    );
  }
  return { ...(await import("../generate/team-modules.ts")).catalogWith(folder), from };
}

export class MissingFolder extends UserError {}
