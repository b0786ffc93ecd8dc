// A team's folder of modules, laid out like `templates/`. Ours are checked by our tests, and theirs as they are used.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { readText, withLf } from "../shared/input/text.ts";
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
import { checkModule } from "./render/check-module.ts";
import { shapeOfValues } from "./render/shapes.ts";

/** Our modules and the team's. One of theirs replaces ours of the same name. */
export function catalogWith(root: string): Catalog {
  const [ours, theirs] = [loadCatalog(), readManifests(root)];
  const kept = ours.modules.filter(({ name }) => !Object.hasOwn(theirs, name));
  const catalog: Catalog = {
    ...ours,
    modules: inOrder([...kept, ...modulesIn(root, theirs)]),
    libraries: readdirSync(root).flatMap((owner) => librariesOf(root, owner)),
    checkModules(modules, values) {
      const shape = shapeOfValues(values, catalog);
      for (const module of modules) if (!isShipped(module)) checkModule(module, shape, catalog);
    },
  };
  return catalog;
}

/** By the module's name. */
export function readManifests(root: string): Record<string, Manifest> {
  return Object.fromEntries(
    readdirSync(root)
      .map((name) => [name, path.join(root, name, "module.yaml")] as const)
      .filter(([, file]) => existsSync(file))
      .map(([name, file]) => [name, parseYaml(withLf(readText(file)), file, manifestSchema)]),
  );
}

function librariesOf(root: string, owner: string): Library[] {
  const folder = path.join(root, owner, "lib");
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => ({
    path: LIB_FOLDER + file.replaceAll(path.sep, "/"),
    source: path.join(folder, file),
    owner,
  }));
}
