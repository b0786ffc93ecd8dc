import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { isSeq, parseDocument } from "yaml";
import { type Catalog, loadCatalog } from "../generate/modules/catalog.ts";
import type { Wanted } from "../generate/remote/pin.ts";
import { UserError } from "../shared/errors.ts";
import { textOrNone } from "../shared/input/text.ts";
import { ANSWERS, MODULES_LOCK } from "../shared/paths.ts";
import { showProgress } from "./report/style.ts";

/** Empty if they cannot be read: whoever needs them says why. */
export const storedAnswers = (root: string): string => textOrNone(path.join(root, ANSWERS));

/** One key of answers that cannot be checked yet, since checking needs the catalog. */
export const peek = (answers: string | undefined, key: string): unknown =>
  answers && new RegExp(`^[^#\\n]*\\b${key}["']?:`, "m").test(answers)
    ? parseDocument(answers).get(key)
    : undefined;

export function modulesNamedIn(answers: string | undefined): string[] {
  const listed = peek(answers, "modules");
  return isSeq(listed) ? listed.toJSON().map(String) : [];
}

interface CatalogOptions {
  /** `--from`. */
  from?: string;
  /** The modules that this run may add to those of the answers. */
  adding?: string[] | "any";
  /** `--answers`. */
  given?: { file: string; text: string };
  /** Whether a repository may be fetched, and git may then ask for a password. Absent: it may, on a terminal. */
  fetch?: "never" | "without-prompts";
}

/** Also what is meant as a repository and lacks `git+`, which gets an error that says so. */
const REPOSITORY = /^git\+.*:|^[a-z]\w+:\/\/|^[^/@]+@[^/]+:/is;

/** Our modules, and a team's: from `--from`, or else from the `from` of the given answers or the project's. */
export async function openCatalog(root: string, options: CatalogOptions = {}): Promise<Catalog> {
  const wanted = options.from
    ? { from: options.from }
    : (namedIn(options.given) ?? namedIn({ file: ANSWERS, text: storedAnswers(root) }));
  if (!wanted) return loadCatalog();
  return REPOSITORY.test(wanted.from)
    ? fromRepository(root, wanted, options)
    : fromFolder(root, wanted);
}

function namedIn(answers: CatalogOptions["given"]): Wanted | undefined {
  const from = peek(answers?.text, "from");
  if (!answers || !from || typeof from !== "string") return undefined;
  return { from, commit: peek(answers.text, "fromCommit"), file: answers.file };
}

async function fromFolder(root: string, { from: named, file }: Wanted): Promise<Catalog> {
  const from = file ? named : path.relative(root, named).replaceAll(path.sep, "/") || ".";
  const folder = path.resolve(root, from);
  const source = file ? `${file}  from: ${from}` : `--from ${named}`;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ModulesAbsent(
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

async function fromRepository(
  root: string,
  wanted: Wanted,
  { fetch, adding = [], given }: CatalogOptions,
): Promise<Catalog> {
  const { pinnedCatalog } = await import("../generate/remote/pin.ts");
  const mayPrompt = !fetch && !!process.stdin.isTTY && !!process.stdout.isTTY;
  function beforeFetch(from: string): void {
    if (fetch === "never")
      throw new ModulesAbsent(
        `${MODULES_LOCK} does not hold the modules of ${from} that the answers name. Run \`npx create-harness update\`, and commit that file.`,
      );
    // The space keeps git's prompt for a password apart from it.
    showProgress(`Fetching ${from} … `);
  }
  const listed = [given?.text, storedAnswers(root)].flatMap(modulesNamedIn);
  const needs = adding === "any" ? adding : [...listed, ...adding];
  return pinnedCatalog(root, wanted, { needs, mayPrompt, beforeFetch }).finally(() =>
    showProgress(""),
  );
}

export class ModulesAbsent extends UserError {}
