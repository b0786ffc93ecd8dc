// All that a project shows of its commands. It is gathered once.
import { isForbidden } from "../../answers/forbids.ts";
import { commandsIn, type Given } from "../guide/commands.ts";
import type { Guide } from "../guide/guide.ts";
import { type Prohibition, prohibitionsIn } from "../guide/prohibitions.ts";
import { findParts, type Part } from "../parts.ts";
import type { ProjectFiles } from "../project-files.ts";
import { ROLES } from "../stacks/stack.ts";
import type { Candidate } from "./candidates.ts";
import { automationText, ciSteps } from "./ci.ts";
import { Follower } from "./follow.ts";
import { commandsToAsk } from "./forbidden.ts";
import { fromGuide } from "./from-guide.ts";

/** The rest of a README speaks to users, of their own projects. */
const FOR_DEVELOPERS = /^(local )?(develop|contribut|hacking|(run(ning)? )?(the )?tests$)/i;

export interface Evidence {
  files: ProjectFiles;
  follower: Follower;
  ci: Candidate[];
  /** The text of its CI, hooks and tasks. Empty if it has no CI. */
  automation: string;
  parts: Part[];
  /** The guide's commands, but for those that it forbids. */
  given: Given[];
  /** Those that it gives only as a step of a release. */
  forReleases: string[];
  prohibitions: Prohibition[];
  /** The commands that the guide forbids, as patterns for the guard. */
  asked: string[];
  /** How a script of the root's package.json is called, if the name is one. */
  scriptCall(name: string): string | undefined;
  /** A guide that gives the commands for several jobs leaves out those that the project does not use. */
  isGuideWhole: boolean;
}

export function gatherEvidence(files: ProjectFiles, guide: Guide): Evidence {
  const parts = findParts(files);
  const prohibitions = prohibitionsIn(guide.all);
  const forDevelopers = guide.readme.filter(({ headings }) =>
    headings.some((one) => FOR_DEVELOPERS.test(one)),
  );
  const mentioned = commandsIn([...guide.all, ...guide.onTests, ...forDevelopers], files);
  const follower = new Follower(files);
  const scriptCall = (name: string) => {
    const call = parts.find(({ dir, taskCalls }) => !dir.folder && taskCalls?.npm)?.taskCalls?.npm;
    const isScript =
      /^(dev|start|build|test|lint|format|deploy|release)$|:/.test(name) &&
      follower.tasks("", "npm").some((task) => task.name === name);
    return call && isScript ? `${call.replace(/^(pnpm|yarn) run/, "$1")} ${name}` : undefined;
  };
  const asked = commandsToAsk(prohibitions, mentioned, { scriptCall }).map(({ value }) => value);
  const given = mentioned.filter(
    ({ command, isForRelease }) => !isForRelease && !isForbidden(command, asked),
  );
  const forReleases = mentioned
    .filter(
      ({ command, isForRelease }) => isForRelease && !given.some((one) => one.command === command),
    )
    .map(({ command }) => command);
  const guided = ROLES.filter(
    (role) => fromGuide({ files, follower, parts }, given, role).length > 0,
  );
  const isGuideWhole = guided.length > 2;
  return {
    files,
    follower,
    parts,
    ci: ciSteps(files),
    automation: automationText(files),
    given,
    forReleases,
    prohibitions,
    asked,
    scriptCall,
    isGuideWhole,
  };
}
