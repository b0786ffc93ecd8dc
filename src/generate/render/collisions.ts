// Modules share one `.pi/` and one Pi. Where two would take the same place or name, nothing is written.
import { UserError } from "../../shared/errors.ts";
import { ANSWERS, LOCK, MODULES_LOCK } from "../../shared/paths.ts";
import type { Module } from "../modules/catalog.ts";
import type { RenderedFile } from "./file.ts";
import { isBundle } from "./runtime.ts";

/** With one of these, Pi loads no other file of the folder. */
const HIDES_EXTENSIONS = /^\.pi\/extensions\/index\.[jt]s$/;

export function refuseCollisions(files: RenderedFile[], modules: Module[]): void {
  const writers = new Map([ANSWERS, LOCK, MODULES_LOCK].map((file) => [file, "create-harness"]));
  for (const { path, module, generated } of files) {
    // On macOS and Windows, two names that differ only in letter case are one file.
    const place = path.toLowerCase();
    const other = isBundle(place) && !generated ? "the runtime" : writers.get(place);
    if (other)
      throw new UserError(`${path}  is written by both ${other} and ${module}. Rename one.`);
    writers.set(place, module);
  }

  const index = files.find(({ path }) => HIDES_EXTENSIONS.test(path));
  const hidden = files.find(
    ({ path, module }) => path.startsWith(".pi/extensions/") && module !== index?.module,
  );
  if (index && hidden) {
    throw new UserError(
      `${index.path}  of ${index.module} would hide ${hidden.path} from Pi. Give it another name.`,
    );
  }

  refuseSharedNames(modules, "tools");
  refuseSharedNames(modules, "commands");
}

function refuseSharedNames(modules: Module[], key: "tools" | "commands"): void {
  for (const module of modules) {
    for (const name of module[key]) {
      const first = modules.find((other) => other[key].includes(name));
      if (first === module) continue;
      throw new UserError(
        `${module.folder}/module.yaml  has ${name} among its ${key}, and so has ${first?.name}. Rename it, or remove one of the two.`,
      );
    }
  }
}
