// The leads and guarded paths that a harness has now: in its answers, and in the files that its owner edits.
import path from "node:path";
import type { Place } from "../../guard/rules/activity.ts";
import { RARELY_MET } from "../../guard/rules/default-closed.ts";
import { expandBraces } from "../../guard/rules/glob.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { matchPath } from "../../guard/rules/paths.ts";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { PLACEHOLDER } from "../../runtime/shared/placeholders.ts";
import { UserError } from "../../shared/errors.ts";
import { Files } from "../../shared/input/files.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import { EXPERTISE, expertiseOf } from "../../shared/paths.ts";
import type { Answers } from "../answers/schema.ts";
import { PATH_RULES } from "./found.ts";

/** Every rules file starts with this line, so it says nothing of what the user wants for one such file. */
const ALL_ENV_FILES = ".env.*";

export class CurrentHarness {
  private readonly folder: Files;
  private readonly place: Place;
  private readonly leadNames: string[];
  private readonly owned: string[];
  private readonly guarded: string[];

  constructor(root: string, { leads = [], guard }: Answers) {
    const folder = new Files(root);
    const files = folder.list(EXPERTISE).filter((file) => file.endsWith(".md"));
    this.folder = folder;
    this.place = placeAt(root);
    this.leadNames = [
      ...leads.map(({ name }) => name),
      ...files.map((file) =>
        path
          .basename(file)
          .replace(/(-lead)?\.md$/, "")
          .toLowerCase(),
      ),
    ];
    this.owned = [
      ...leads.flatMap(({ owns = [] }) => owns),
      ...files.flatMap((file) => ownedIn(folder.text(file))),
    ];
    this.guarded = [
      ...PATH_RULES.flatMap((rule) => guard?.[rule] ?? []),
      ...guardedIn(folder.text(RULES_FILE)),
    ];
  }

  /** Whether a lead has this name, or owns a path that is inside one of these or around it. */
  hasLead(name: string, owns: string[]): boolean {
    const overlaps = (a: string, b: string) => this.covers(`./${a}`, b) || this.covers(`./${b}`, a);
    return (
      this.leadNames.includes(name) ||
      owns.some((one) => this.owned.some((theirs) => overlaps(one, theirs)))
    );
  }

  /** Whether the lead's file still asks for its first lesson. */
  isPlaceholder(lead: string): boolean {
    return PLACEHOLDER.test(this.folder.text(expertiseOf(lead)) ?? "");
  }

  /** Whether the guard covers this path already, or the path would overrule a line that is not among `sameRule`. */
  hasRuleFor(glob: string, sameRule: string[] = []): boolean {
    const isException = glob.startsWith("!");
    return this.guarded
      .filter((theirs) => !(isException && theirs === ALL_ENV_FILES))
      .some((theirs) => {
        const mayWiden = !isException && !theirs.startsWith("!") && sameRule.includes(theirs);
        return this.covers(theirs, glob) || (!mayWiden && this.covers(glob, theirs));
      });
  }

  /** `inner` is read as a plain path, so `*.db` is covered by `*` and by itself. */
  private covers(outer: string, inner: string): boolean {
    const plain = (glob: string) => glob.replace(/^!/, "");
    return (
      plain(outer) === plain(inner) ||
      expandBraces(plain(inner))
        .filter((one) => !/^[~$]/.test(one))
        .some((one) => matchPath([plain(outer)], path.resolve(this.place.root, one), this.place))
    );
  }
}

/** The list under "Owns" in an expertise file. */
function ownedIn(text = ""): string[] {
  const section = text.split(/^#+ +/m).find((part) => /^owns\b/i.test(part)) ?? "";
  return [...section.matchAll(/^ *[-*] +`?\/?([^`\s]+)/gm)].map(([, owned = ""]) => owned);
}

function guardedIn(text = ""): string[] {
  if (!text.trim()) return [];
  const rules = parseRules(text, yamlValue);
  if (rules.problem) throw new UserError(rules.problem);
  return [
    // Every rules file has these, so they say nothing of what the user wants.
    ...rules.zeroAccessPaths.filter((glob) => !RARELY_MET.includes(glob)),
    ...rules.readOnlyPaths,
    ...rules.addOnlyPaths,
    ...rules.noDeletePaths,
  ];
}
