// Packages that are declared and not installed: one finding for each install, however many files wait for it.
import path from "node:path";
import { nodeManager } from "../../generate/project/node.ts";
import { groupBy } from "../../shared/group-by.ts";
import { Files } from "../../shared/input/files.ts";
import { some } from "../../shared/input/some.ts";
import { type Judgement, missing } from "../judgement.ts";
import type { Harness } from "./harness.ts";
import type { Source } from "./sources.ts";

/** The packages that a script waits for, each with the `node_modules` that is to hold it. */
export function awaited({ links }: Source): { place: string; name: string }[] {
  return links.flatMap((link) =>
    link.to === "uninstalled" && link.risk !== "caught"
      ? { place: path.posix.join(link.folder, "node_modules"), name: link.name }
      : [],
  );
}

export function missingInstalls({ sources, files }: Harness): [string, Judgement][] {
  return [...groupBy(sources.flatMap(awaited), ({ place }) => place)].map(([place, packages]) => {
    const names = [...new Set(packages.map(({ name }) => name))];
    const folder = path.posix.dirname(place);
    const manager = nodeManager(new Files(files.at(folder)));
    const judgement = missing(
      "not-installed",
      `Extensions import what is declared but not installed: ${some(names)}.`,
      `Run ${manager} install in ${folder === "." ? "the project's root" : folder}.`,
    );
    return [place, judgement];
  });
}
