// A team's folder of modules, laid out like `templates/`. Ours are checked by our tests, and theirs as they are used.
import path from "node:path";
import { parseYaml } from "../shared/input/yaml.ts";
import { LIB_FOLDER } from "../shared/paths.ts";
import {
  type Catalog,
  inOrder,
  isShipped,
  type Library,
  loadCatalog,
  modulesIn,
} from "./modules/catalog.ts";
import { type Manifest, manifestSchema } from "./modules/manifest.ts";
import { filesOnDisk, type ModuleFiles } from "./modules/module-files.ts";
import { checkModule } from "./render/check-module.ts";
import { shapeOfValues } from "./render/shapes.ts";

/** Our modules and the team's. One of theirs replaces ours of the same name. */
export function catalogWith(root: string, files = filesOnDisk()): Catalog {
  const [ours, theirs] = [loadCatalog(), readManifests(root, files)];
  const kept = ours.modules.filter(({ name }) => !Object.hasOwn(theirs, name));
  const catalog: Catalog = {
    ...files,
    modules: inOrder([...kept, ...modulesIn(root, theirs)]),
    libraries: files.list(root).flatMap((owner) => librariesOf(root, owner, files)),
    checkModules(modules, values) {
      const shape = shapeOfValues(values, catalog);
      for (const module of modules) if (!isShipped(module)) checkModule(module, shape, catalog);
    },
  };
  return catalog;
}

/** By the module's name. */
export function readManifests(root: string, files = filesOnDisk()): Record<string, Manifest> {
  return Object.fromEntries(
    files
      .list(root)
      .map((name) => [name, path.join(root, name, "module.yaml")] as const)
      .filter(([, file]) => files.isFile(file))
      .map(([name, file]) => [name, parseYaml(files.read(file), file, manifestSchema)]),
  );
}

function librariesOf(root: string, owner: string, files: ModuleFiles): Library[] {
  const folder = path.join(root, owner, "lib");
  return files.list(folder, { recursive: true }).map((file) => ({
    path: LIB_FOLDER + file.replaceAll(path.sep, "/"),
    source: path.join(folder, file),
    owner,
  }));
}
