// What a first run says besides its files.
import type { Imported } from "../../generate/import/import.ts";
import type { Warning } from "../../shared/warning.ts";
import { DEFAULT_BUDGET, whatImportBrings } from "../offers.ts";
import { paint, printable, wrap } from "./style.ts";

const MOST_FAULTS = 5;

export function faultsText(faults: Warning[]): string {
  if (faults.length === 0) return "";
  const lines = faults.slice(0, MOST_FAULTS).map(({ message }) => printable(message));
  if (faults.length > MOST_FAULTS)
    lines.push(`\`npx create-harness audit --static\` lists the rest.`);
  const heading = paint("yellow", "Out of date in the project's own instructions:");
  return [heading, ...lines.map((line) => wrap(line, "  "))].join("\n");
}

export function offersText(imported: Imported | undefined, isWorthLearning: boolean): string {
  const lines = [
    imported &&
      `\`npx create-harness import\` brings over ${printable(whatImportBrings(imported))}.`,
    isWorthLearning &&
      `\`npx create-harness learn\` has your Pi's model draft conventions from the code. It stops at $${DEFAULT_BUDGET.dollars}.`,
  ].flatMap((line) => (line ? wrap(line, "  ") : []));
  return lines.length > 0 ? ["Worth running:", ...lines].join("\n") : "";
}
