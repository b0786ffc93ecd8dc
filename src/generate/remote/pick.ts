// Takes from a repository's tree the files that its modules use. A README, a test or an image stays behind.
import { isUtf8 } from "node:buffer";
import { UserError } from "../../shared/errors.ts";
import { foldersAbove } from "../../shared/input/files.ts";
import { withLf } from "../../shared/input/text.ts";
import { parseYaml } from "../../shared/input/yaml.ts";
import { isProjectPath } from "../../shared/paths.ts";
import { manifestSchema } from "../modules/manifest.ts";
import type { Fetched } from "./fetch.ts";

const MEGABYTE = 1024 * 1024;
const MOST_MEGABYTES = 10;

const MANIFEST = /^([^/]+)\/module\.yaml$/;
/** All that an import can mean. A folder with no manifest may have a `lib/` too, which the modules share. */
const LIBRARY = /^[^/]+\/lib\/.*\.([cm]?[jt]sx?|json)$/;
const PROBE = /^([^/]+)\/probes\/[^/]+$/;

/** By path, the text of each. `label` names the repository in an error. */
export function pickModules(tree: Fetched["tree"], label: string): Map<string, string> {
  const refuse = (file: string, why: string) => new UserError(`${label}/${file}  ${why}`);
  const picked = new Map<string, string>();
  let total = 0;

  /** A file that is not there is left to the check of its module, which gives the manifest's line. */
  function pick(file: string): string | undefined {
    for (const place of [file, ...foldersAbove(file)]) {
      const kind = tree.get(place)?.kind ?? "file";
      if (kind !== "file")
        throw refuse(place, `is a ${kind}, which is not followed. Commit a copy in its place.`);
    }
    const entry = tree.get(file);
    if (!entry || picked.has(file)) return picked.get(file);
    total += entry.size;
    if (entry.size > MEGABYTE) throw refuse(file, "is over 1 MB. Check that it is the right file.");
    if (total > MOST_MEGABYTES * MEGABYTE)
      throw refuse(
        file,
        `takes the modules over ${MOST_MEGABYTES} MB. Give them a repository of their own.`,
      );
    const bytes = entry.bytes();
    if (!isUtf8(bytes)) throw refuse(file, "is not UTF-8 text. Save it as UTF-8.");
    return picked.set(file, withLf(new TextDecoder().decode(bytes))).get(file);
  }

  const paths = [...tree.keys()].filter(isProjectPath);
  const modules = paths.flatMap((file) => MANIFEST.exec(file)?.[1] ?? []);
  if (modules.length === 0)
    throw new UserError(
      `${label}  holds no module. Each is <name>/module.yaml, at the top of the repository.`,
    );
  for (const name of modules) {
    const manifest = `${name}/module.yaml`;
    const { files } = parseYaml(pick(manifest) ?? "", `${label}/${manifest}`, manifestSchema);
    // If one of the two folders is a link, its files would be missed without a word.
    for (const file of ["lib", "probes", ...files.map(({ from }) => from)]) pick(`${name}/${file}`);
  }
  for (const file of paths)
    if (LIBRARY.test(file) || modules.includes(PROBE.exec(file)?.[1] ?? "")) pick(file);
  return picked;
}
