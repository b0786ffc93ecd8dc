// The personal guard's files. They are rendered and planned under a project's paths, and land in Pi's agent folder.
import path from "node:path";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { agentFolder } from "../../pi/locate.ts";
import { PERSONAL } from "../../runtime/project/agent-folder.ts";
import { entries } from "../../shared/disk.ts";
import { inPackage } from "../../shared/package.ts";
import { LOCK } from "../../shared/paths.ts";
import { type Catalog, findModule, loadCatalog } from "../modules/catalog.ts";
import { type Disk, openDisk } from "../plan/disk.ts";
import type { RenderedFile } from "../render/file.ts";
import { render } from "../render/render.ts";

export const PERSONAL_MODULE = "guard";
export const PERSONAL_EXTENSION = `.pi/${PERSONAL.extension}`;

const RULES_HEADER = `# Your personal rules. They hold in every folder, and the nearest project's rules are laid over them.
# "The project" below is the one that Pi is working in.
#
`;

/** A catalog with one module: the extension, and if it is to have them, the rules that it enforces everywhere. */
export function personalCatalog(withRules: boolean): Catalog {
  const catalog = loadCatalog();
  const files = [
    ...(withRules ? [{ from: "guard/damage-control-rules.yaml.hbs", to: RULES_FILE }] : []),
    { from: `personal/${PERSONAL.extension}`, to: PERSONAL_EXTENSION },
  ].map((file) => ({ ...file, once: false, shared: false }));
  const guard = { ...findModule(catalog, PERSONAL_MODULE), folder: inPackage("templates"), files };
  return { ...catalog, modules: [guard] };
}

export function renderPersonal(catalog: Catalog): RenderedFile[] {
  const files = render({ version: 1, name: "personal", modules: [PERSONAL_MODULE] }, catalog);
  return files.map((file) =>
    file.path === RULES_FILE ? { ...file, text: RULES_HEADER + file.text } : file,
  );
}

/** A project's path as it is called in the agent folder. */
export function inAgent(file: string): string {
  if (file === LOCK) return PERSONAL.lock;
  return file.replace(/(^|(?<=\/))\.pi\//, "").replace(/^\.harness\//, `${PERSONAL.data}/`);
}

/** The agent folder, seen as a project. */
export function personalDisk(): Disk {
  const disk = openDisk(agentFolder());
  const read = (file: string) => disk.read(inAgent(file));
  const extensions = () =>
    entries(path.join(agentFolder(), "extensions")).flatMap((entry) =>
      entry.isFile() ? `.pi/extensions/${entry.name}` : [],
    );
  const scripts = () => extensions().filter((file) => read(file)?.text.includes("lib/harness-"));
  return { workflow: "", read, scripts, importersOfLib: () => [] };
}
