// Lays a project's rules over the personal ones. In a list of paths, a later line overrules an earlier one.
import type { Place } from "../rules/activity.ts";
import { inAgentFolder, PERSONAL } from "../rules/agent-folder.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { quote } from "../rules/glob.ts";
import { RULES_FILE, type Rules, rulesReader } from "../rules/rules.ts";
import { child } from "../shared/disk.ts";
import { listOf, mapPathLists, type ProjectRules, projectRulesReader } from "./project-rules.ts";
import { holdsRules } from "./whereabouts.ts";

/** `guarded`: the project's own guard is loaded, and enforces its rules. */
export type Standing = "untrusted" | "trusted" | "guarded";

export interface Layers extends ProjectRules {
  /** The project's rules alone. */
  project?: Rules;
}

const isException = (glob: string): boolean => glob.startsWith("!");

/** How a personal list and the project's become one. */
const JOINS: Record<Standing, (own: string[], theirs: string[]) => string[]> = {
  trusted: (own, theirs) => [...own, ...theirs],
  guarded: (own, theirs) => [...own, ...theirs.filter(isException)],
  // Its exceptions reach only its own lines. The lines after its last exception also overrule ours.
  untrusted: (own, theirs) => {
    const cut = theirs.findLastIndex(isException) + 1;
    return [...theirs.slice(0, cut), ...own, ...theirs.slice(cut)];
  },
};

/** Gives a function that returns the rules in force at a place, as they are on disk now. */
export function layersReader(
  place: Place,
  standing: Standing,
  parseYaml: (text: string) => unknown,
): () => Layers {
  const readOwn = rulesReader(inAgentFolder(), parseYaml, PERSONAL.rules);
  const hasRules = holdsRules(place.root, place.home);
  const readProject = hasRules ? projectRulesReader(place.root, parseYaml) : undefined;
  let last: { own: Rules; project?: ProjectRules; layers: Layers } | undefined;
  return () => {
    const [own, project] = [readOwn(), readProject?.()];
    if (last?.own === own && last.project === project) return last.layers;
    const wide = { ...widened(own, place), problem: own.problem && asPersonal(own.problem) };
    const rules = project ? layered(wide, project.rules, standing) : wide;
    const notice = standing === "guarded" ? undefined : project?.notice;
    last = { own, project, layers: { rules, notice, project: project?.rules } };
    return last.layers;
  };
}

export function asPersonal(problem: string): string {
  return problem
    .replace(/Restore it from git.*/, "Restore it with `npx create-harness init --global`.")
    .replace(RULES_FILE, () => inAgentFolder(PERSONAL.rules));
}

function layered(own: Rules, project: Rules, standing: Standing): Rules {
  const theirs: Record<string, unknown> = { ...project };
  // Lists of anything but paths, such as patterns, only add.
  const added = Object.entries(own).flatMap(([key, list]) =>
    Array.isArray(list) && standing !== "guarded"
      ? [[key, [...new Set([...list, ...listOf(theirs[key])])]]]
      : [],
  );
  const ours: Record<string, unknown> = { ...own };
  const joined = mapPathLists({ ...own, ...Object.fromEntries(added) }, (_, key) =>
    JOINS[standing](listOf(ours[key]), listOf(theirs[key])),
  );
  // These two loosen the guard, so they take trust.
  if (standing === "untrusted")
    return { ...joined, disposablePaths: own.disposablePaths, proseTools: own.proseTools };
  const proseTools = [...(own.proseTools ?? []), ...(project.proseTools ?? [])];
  const disposablePaths = [...own.disposablePaths, ...project.disposablePaths];
  return {
    ...joined,
    disposablePaths,
    proseTools,
    undo: standing === "guarded" ? project.undo : own.undo,
  };
}

/** Personal rules hold in the whole repository, wherever a project puts its root. A closed dotfile is closed anywhere. */
function widened(own: Rules, { root, cwd }: Place): Rules {
  const tops = [checkoutOf(cwd)?.top ?? cwd].filter((top) => top !== root);
  return mapPathLists(own, (globs, key) =>
    globs.flatMap((glob) => {
      const sign = isException(glob) ? "!" : "";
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
