// What text pasted from a web page or a chat brings along. A YAML parser fails on it without naming the cause.

export const lineAt = (text: string, offset: number): number =>
  text.slice(0, offset).split("\n").length;

const SLIPS = [
  {
    pattern: /(?<=^\s*(?:- )?[\w-]+:|^ *-?)\u00a0/m,
    reason: "This is a no-break space, which YAML takes for text.",
    fix: "Type a plain space.",
  },
  {
    pattern: /^```/m,
    reason: "This is the fence of a Markdown code block.",
    fix: "Remove the lines with ```.",
  },
];

/** Ask it of a text that did not parse. */
export function yamlSlip(text: string) {
  for (const { pattern, reason, fix } of SLIPS) {
    const offset = pattern.exec(text)?.index;
    if (offset !== undefined) return { offset, line: lineAt(text, offset), reason, fix };
  }
  return undefined;
}
