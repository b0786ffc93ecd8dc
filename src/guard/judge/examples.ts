// Making a closed file that is not there yet from its example, such as `.env` from `.env.example`.
import path from "node:path";
import { lstat, real, within } from "../../shared/disk.ts";
import { EXAMPLE_WORD } from "../masks/committed-text.ts";
import { type Effect, type Place, UNKNOWN } from "../rules/activity.ts";

/** `.env.example`, `example.env` and `.env` all give `env`. */
const stemOf = (file: string): string =>
  path
    .basename(file)
    .replace(EXAMPLE_WORD, "")
    .replace(/^[._-]/, "");

/** The effect writes a new file in the project, and the same call reads an example of it. */
export function isMadeFromExample(effect: Effect, all: Effect[], place: Place): boolean {
  const { action, path: file } = effect;
  if (!["replace", "write", "update"].includes(action) || file.includes(UNKNOWN)) return false;
  const examples = all.filter(
    (other) => other.action === "read" && EXAMPLE_WORD.test(path.basename(other.path)),
  );
  // `.env.local` is made from `.env.example` too.
  const fits = examples.some((example) =>
    `${stemOf(file)}.`.startsWith(`${stemOf(example.path)}.`),
  );
  return fits && !lstat(file) && [place.root, place.cwd].some((top) => within(real(file), top));
}
