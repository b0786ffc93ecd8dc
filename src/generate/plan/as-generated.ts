import { readdirSync } from "node:fs";
import path from "node:path";
import { withLf } from "../../shared/input/text.ts";
import { ANSWERS, LOCK } from "../../shared/paths.ts";
import { isSameButForFormatting } from "../merge/formatting.ts";
import { loadCatalog } from "../modules/catalog.ts";
import { parseAnswers } from "../modules/check-answers.ts";
import { readSurroundings } from "../project/surroundings.ts";
import { render } from "../render/render.ts";
import { openDisk } from "./disk.ts";
import { HOUSEKEEPING } from "./housekeeping.ts";

/**
 * A file under `.pi/` that is not what this release renders from the answers, if there is one. The lock is no evidence.
 * Files that are the user's after the first write are prose, and may differ.
 */
export function firstEditedFile(root: string): string | undefined {
  const disk = openDisk(root);
  const answers = disk.read(ANSWERS);
  // A team's modules come from a folder that the project names, so they are no evidence either.
  if (!answers || /^from:/m.test(answers.text)) return ANSWERS;
  const catalog = loadCatalog();
  const rendered = render(
    parseAnswers(answers.text, ANSWERS, catalog),
    catalog,
    readSurroundings(root),
  );
  const edited = rendered.find(
    ({ path, text, once }) =>
      !once && !isSameButForFormatting(path, withLf(text), disk.read(path)?.text ?? ""),
  );
  const known = new Set([ANSWERS, LOCK, ...HOUSEKEEPING, ...rendered.map((file) => file.path)]);
  const extraIn = (folder: string): string | undefined =>
    readdirSync(path.join(root, folder))
      .map((name) => `${folder}/${name}`)
      .filter((file) => !known.has(file))
      .map((file) =>
        [...known].some((other) => other.startsWith(`${file}/`)) ? extraIn(file) : file,
      )
      .find(Boolean);
  return edited?.path ?? extraIn(".pi");
}
