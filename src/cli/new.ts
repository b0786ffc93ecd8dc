import { skillName, slug } from "../generate/answers/schema.ts";
import { writeTarget } from "../generate/apply/inside.ts";
import { moduleNames } from "../generate/modules/catalog.ts";
import { readAnswers } from "../generate/modules/check-answers.ts";
import { reservedProjectNames } from "../generate/modules/names.ts";
import { type Outcome, writing } from "../generate/pipeline.ts";
import { type Change, withCopy, YOURS } from "../generate/plan/change.ts";
import { openDisk } from "../generate/plan/disk.ts";
import { planStore } from "../generate/plan/housekeeping.ts";
import { loadLock } from "../generate/plan/recover.ts";
import { fill } from "../generate/render/template.ts";
import { UserError } from "../shared/errors.ts";
import { inPackage } from "../shared/package.ts";
import { openCatalog } from "./catalog.ts";
import { requireRoot } from "./root.ts";
import { mayConfirm, report, type WriteOptions } from "./write.ts";

interface Kind {
  /** Starter in templates/starters/ to its place under .pi/, where * is the name. */
  files: Record<string, string>;
  /** Its name becomes a slash command. */
  command?: boolean;
  /** The module without which nothing runs it. */
  runBy?: string;
}

const KINDS = {
  skill: { files: { "skill.md": "skills/*/SKILL.md" } },
  prompt: { files: { "prompt.md": "prompts/*.md" }, command: true },
  lead: { files: { "lead.md": "agents/expertise/*-lead.md" }, runBy: "team" },
  chain: { files: { "chain.yaml": "agents/*-chain.yaml" }, runBy: "team" },
  agent: { files: { "agent.md": "agents/*.md" }, runBy: "team" },
  extension: {
    files: { "extension.ts": "extensions/*.ts", "probe.yaml": "probes/*.yaml" },
    command: true,
  },
} satisfies Record<string, Kind>;

export async function startNew(
  kind: keyof typeof KINDS,
  typed: string,
  options: WriteOptions,
): Promise<void> {
  const root = requireRoot();
  const { data: name, error } = (kind === "skill" ? skillName : slug).safeParse(typed);
  if (name === undefined) throw new UserError(`The name ${typed} ${error.issues[0]?.message}`);
  mayConfirm(options);

  const planned = () => planNew(root, KINDS[kind], name, options);
  report(root, await (options.dryRun ? planned() : writing(root, planned)), options);
}

/** The files are the user's from the start, so neither the answers nor the lock hear of them. */
async function planNew(
  root: string,
  { files, command, runBy }: Kind,
  name: string,
  { force }: WriteOptions,
): Promise<Outcome> {
  const catalog = await openCatalog(root);
  const disk = openDisk(root);
  const answers = readAnswers(root, catalog) ?? { version: 1, modules: [] };
  const modules = moduleNames(catalog, answers.modules);

  const holder =
    name === answers.name ? "the project" : reservedProjectNames(catalog, answers).get(name);
  if (command && holder)
    throw new UserError(`/${name} is taken by ${holder}. Choose another name.`);

  const { lock } = loadLock(disk);
  const changes = Object.entries(files).map(([starter, place]): Change => {
    const path = `.pi/${place.replace("*", name)}`;
    const old = disk.read(path);
    const owner = lock.get(path)?.module ?? YOURS;
    if (owner !== YOURS)
      throw new UserError(`${path}  belongs to the ${owner} module. Choose another name.`);
    if (old && !force)
      throw new UserError(`${path}  is already there. Choose another name, or pass --force.`);
    writeTarget(root, path);
    const source = inPackage(`templates/starters/${starter}.hbs`);
    const writes = [{ path, bytes: Buffer.from(fill(catalog.read(source), { name }, source)) }];
    const change: Change = { path, module: YOURS, action: "create", writes };
    return old ? withCopy({ ...change, action: "replace" }, old, disk) : change;
  });

  const message = `Nothing of ours runs it yet: \`npx create-harness add ${runBy}\` does.`;
  const warnings = runBy && !modules.includes(runBy) ? [{ code: "needs-module", message }] : [];
  return { modules, changes: [...changes, ...planStore(changes, { root, disk })], warnings };
}
