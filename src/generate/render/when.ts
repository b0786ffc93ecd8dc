import { valueAt } from "../../shared/narrow.ts";
import { CONDITION } from "../modules/manifest-constants.ts";
import { isEmpty } from "./helpers.ts";

export const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/, "$2");

/** Whether a file's `when` holds. Absent, false, and an empty text, list or map do not. */
export function holds(condition: string, values: object): boolean {
  const [, negated, key = "", differs, wanted] = CONDITION.exec(condition) ?? [];
  const value = valueAt(values, key.split("."));
  const isWanted = String(value) === unquoted(wanted ?? "");
  return (wanted === undefined ? !isEmpty(value) : isWanted !== !!differs) !== !!negated;
}
