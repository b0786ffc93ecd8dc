// For the tools that extensions register.

/** A tool's result. */
export const reply = (text: string) => ({
  content: [{ type: "text" as const, text }],
  details: {},
});

/**
 * A tool's `prepareArguments`, which refuses a call that leaves one of these blank. A `pattern` in the schema
 * would do the same, but older llama.cpp and LM Studio refuse every request that has one.
 */
export const refuseBlank =
  (...names: string[]) =>
  <Args>(args: unknown): Args => {
    const isBlank = (value: unknown) => typeof value === "string" && !value.trim();
    for (const [name, value] of Object.entries(args ?? {})) {
      if (names.includes(name) && [value].flat().some(isBlank))
        throw new Error(`Validation failed: ${name} must not be blank.`);
    }
    return args as Args;
  };
