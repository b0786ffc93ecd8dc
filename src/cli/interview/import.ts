import type { Answers } from "../../generate/answers/schema.ts";
import type { Imported } from "../../generate/import/import.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { importable, whatImportBrings } from "../offers.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

/** Asks only where there is something to bring over. */
export async function offerImport(
  root: string,
  answers: Answers,
  catalog: Catalog,
): Promise<Imported | undefined> {
  const imported = await importable(root, answers, catalog);
  if (!imported) return undefined;
  const question = `Bring over ${printable(whatImportBrings(imported))}? The originals stay as they are.`;
  return (await ask.confirm(question, true)) ? imported : undefined;
}
