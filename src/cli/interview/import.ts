import type { Answers } from "../../generate/answers/schema.ts";
import { type Imported, importFrom } from "../../generate/import/import.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { counted } from "../../shared/text.ts";
import * as ask from "./ask.ts";

/** Asks only where there is something to bring over. */
export async function offerImport(
  root: string,
  answers: Answers,
  catalog: Catalog,
): Promise<Imported | undefined> {
  const imported = importFrom(root, answers, catalog);
  const places = [...new Set(imported.brought.map(({ from }) => from.split("/")[0]))];
  if (places.length === 0) return undefined;
  const question = `Bring over ${counted(imported.brought.length, "thing")} from ${places.join(", ")}? The originals stay as they are.`;
  return (await ask.confirm(question, true)) ? imported : undefined;
}
