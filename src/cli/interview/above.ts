import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

/** Gives the folder to work in. */
export function offerAbove(above: string, here: string): Promise<string> {
  ask.begin();
  return ask.select("There is a harness above this folder", [
    { value: above, label: "Use that one", hint: printable(above) },
    {
      value: here,
      label: "Make a new one here",
      hint: "Pi loads only that of the folder where it starts",
    },
  ]);
}
