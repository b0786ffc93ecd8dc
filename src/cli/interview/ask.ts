// The prompts, with Ctrl-C as an exception and our schemas as validators.
import * as clack from "@clack/prompts";
import type * as z from "zod";
import { Cancelled } from "../../shared/errors.ts";
import { printable } from "../report/style.ts";

let hasBegun = false;

/** The heading above the first question. */
export function begin(): void {
  if (!hasBegun) clack.intro("create-harness");
  hasBegun = true;
}

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

async function answered<Value>(prompt: Promise<Value | symbol>): Promise<Value> {
  const value = await prompt;
  if (typeof value === "symbol") throw new Cancelled();
  return value;
}

/** The complaint about a typed answer, if any. */
export type Validate = (text: string) => string | undefined;

export const fits =
  (schema: z.ZodType): Validate =>
  (text) => {
    const message = schema.safeParse(text).error?.issues[0]?.message;
    return message && `It ${message.replace(" in quotes", "")}`;
  };

const NONE = "(none)";

/** Enter alone gives `fallback`, which is shown greyed. `initial` is text to edit. */
export async function text(
  message: string,
  {
    fallback = "",
    hint = fallback,
    initial,
    validate,
  }: { fallback?: string; hint?: string; initial?: string; validate?: Validate } = {},
): Promise<string> {
  const typed = await answered<string>(
    clack.text({
      message,
      placeholder: printable(hint),
      defaultValue: fallback || NONE,
      initialValue: initial,
      validate: (value) => (value?.trim() ? validate?.(value.trim()) : undefined),
    }),
  );
  return typed === NONE ? "" : typed.trim() || fallback;
}

export function select<Value extends string>(
  message: string,
  options: Choice<Value>[],
  initialValue?: Value,
): Promise<Value> {
  const settings = {
    message,
    options: options as clack.Option<Value>[],
    initialValue,
    maxItems: 10,
  };
  return answered<Value>(
    options.length > 10 ? clack.autocomplete(settings) : clack.select(settings),
  );
}

export function multiselect(
  message: string,
  options: Choice<string>[],
  initialValues: string[] = [],
  required = true,
): Promise<string[]> {
  return answered<string[]>(clack.multiselect({ message, options, initialValues, required }));
}

export function confirm(message: string, initialValue: boolean): Promise<boolean> {
  return answered<boolean>(clack.confirm({ message, initialValue }));
}
