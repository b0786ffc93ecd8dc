// The rules in force: a project's, laid over the personal ones. In a list of paths, a later line overrules an earlier one.
import { readFileSync } from "node:fs";
import { GROUPS, type Place } from "../../guard/rules/activity.ts";
import { checkoutOf } from "../../guard/rules/checkout.ts";
import { quote } from "../../guard/rules/glob.ts";
import {
  isExceptionLine,
  noRules,
  type ParseYaml,
  type PathKey,
  pathLists,
  patternKey,
  RULES_FILE,
  type Rules,
} from "../../guard/rules/rules-format.ts";
import { attempt, child, lstat } from "../../shared/disk.ts";
import { inAgentFolder, PERSONAL } from "./agent-folder.ts";
import { rulesReader } from "./rules-reader.ts";

/** Which layers there are. */
export interface Layers {
  project?: "trusted" | "untrusted";
  personal: boolean;
}

export interface LayeredRules {
  rules: Rules;
  /** Of a mistake in an untrusted project's rules, which the user may have no way to fix. */
  notice?: string;
}

/** What an untrusted project gets in place of its own list, if there is no personal one. */
export const USUALLY_DISPOSABLE = [
  "{node_modules,.venv,venv,.tox,.nox,*.egg-info}",
  "{build,dist,out,target,obj,_build,_site,.next,.nuxt,.output,.svelte-kit}",
  "{.dart_tool,DerivedData,.build,Pods,.terraform}",
  "{__pycache__,.cache,.*_cache,.*-cache,.turbo,.vite,.gradle,.hypothesis}",
  "{coverage,.coverage,htmlcov,.nyc_output,test-results,playwright-report}",
  "var/cache/*",
  "~/.cache/*",
  "{tmp,.tmp,*.tmp,*.log,*.pyc,*.o,*.tsbuildinfo,.DS_Store}",
];

/** If they are listed in the personal guard's lock and missing, they are broken, and not absent. */
export function hasPersonalRules(): boolean {
  const lock = () => readFileSync(inAgentFolder(PERSONAL.lock), "utf8");
  if (lstat(inAgentFolder(PERSONAL.rules))) return true;
  return /^ {2}\.pi\/damage-control-rules/m.test(attempt(lock) ?? "");
}

/** A line that comes again later says nothing, and is left out. */
export function mapPathLists(
  rules: Rules,
  change: (globs: string[], key: PathKey) => string[],
): Rules {
  const lastOfEach = (globs: string[]) => [...new Set(globs.toReversed())].reverse();
  return { ...rules, ...pathLists((key) => lastOfEach(change(rules[key], key))) };
}

/** Gives a function that returns the rules in force at a place, as they are on disk now. */
export function layersReader(
  place: Place,
  layers: Layers,
  parseYaml: ParseYaml,
): () => LayeredRules {
  const readOwn = layers.personal && rulesReader(inAgentFolder(), parseYaml, PERSONAL.rules);
  const readProject = layers.project && rulesReader(place.root, parseYaml);
  let last: { own?: Rules; project?: Rules; layered: LayeredRules } | undefined;
  return () => {
    const [own, project] = [readOwn ? readOwn() : undefined, readProject?.()];
    if (last && last.own === own && last.project === project) return last.layered;
    const base = own && { ...widened(own, place), problem: own.problem && asPersonal(own.problem) };
    let layered: LayeredRules = { rules: project ?? base ?? noRules() };
    if (project && layers.project === "untrusted") layered = tightened(base, project, place);
    else if (project && base) layered = { rules: joined(base, project) };
    last = { own, project, layered };
    return layered;
  };
}

export function asPersonal(problem: string): string {
  return problem
    .replace(/Restore it from git.*/, "Restore it with `npx create-harness init --global`.")
    .replace(RULES_FILE, () => inAgentFolder(PERSONAL.rules));
}

function joined(own: Rules, project: Rules): Rules {
  const theirs = new Set(project.bashToolPatterns.map(patternKey));
  return {
    ...mapPathLists(project, (globs, key) => [...own[key], ...globs]),
    askBefore: [...new Set([...own.askBefore, ...project.askBefore])],
    habits: [...new Set([...own.habits, ...project.habits])],
    bashToolPatterns: [
      ...project.bashToolPatterns,
      ...own.bashToolPatterns.filter((pattern) => !theirs.has(patternKey(pattern))),
    ],
    proseTools: [...(own.proseTools ?? []), ...(project.proseTools ?? [])],
    problem: project.problem ?? own.problem,
  };
}

/** An untrusted project may only add to what is guarded. */
function tightened(personal: Rules | undefined, project: Rules, { root }: Place): LayeredRules {
  const own = personal ?? { ...noRules(), disposablePaths: USUALLY_DISPOSABLE };
  // Its exceptions reach only its own lines. The lines after its last exception also overrule ours.
  const rules = mapPathLists(joined(own, project), (_, key) => {
    const cut = project[key].findLastIndex(isExceptionLine) + 1;
    return [...project[key].slice(0, cut), ...own[key], ...project[key].slice(cut)];
  });
  const { disposablePaths, proseTools, undo, problem } = own;
  const askBefore = project.problem ? [...GROUPS] : rules.askBefore;
  const flaw = project.problem?.replace(/^\.pi\//, () => child(root, ".pi/"));
  return {
    rules: { ...rules, askBefore, disposablePaths, proseTools, undo, problem },
    notice: flaw && `${flaw} The guard goes on with the rules that it can read.`,
  };
}

/** Personal rules hold in the whole repository, wherever a project puts its root. A closed dotfile is closed anywhere. */
function widened(own: Rules, { root, cwd }: Place): Rules {
  const tops = [checkoutOf(cwd)?.top ?? cwd].filter((top) => top !== root);
  return mapPathLists(own, (globs, key) =>
    globs.flatMap((glob) => {
      const sign = isExceptionLine(glob) ? "!" : "";
      const name = glob.slice(sign.length);
      if (/^([/~$]|\w:)/.test(name)) return glob;
      const isBare = !name.replace(/\/(\*\*)?$/, "").includes("/");
      const holdsAnywhere = key === "zeroAccessPaths" && isBare && name.startsWith(".");
      const bases = holdsAnywhere ? ["/"] : tops;
      const wider = bases.map((base) => sign + child(quote(base), isBare ? `**/${name}` : name));
      return [...wider, glob];
    }),
  );
}
