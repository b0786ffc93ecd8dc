// Formats text for users and for models.

/** The words of a message's content, whether it is text or a list of parts. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((part) => (part?.type === "text" ? part.text : [])).join("\n");
}

/** At most so many characters, on one line, and with none that could redraw a terminal. */
export function oneLine(text: string, most = 200): string {
  const line = text
    .slice(0, most * 4)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > most ? `${line.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** A Markdown code block that nothing in the text can end. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

/** A tool call as a person would name it. */
export function describeCall({
  name,
  arguments: args,
}: {
  name: string;
  arguments: Record<string, unknown>;
}): string {
  const subject = args.command ?? args.pattern ?? args.path;
  return `${name} ${typeof subject === "string" ? subject : JSON.stringify(args)}`;
}

export const counted = (amount: number, noun: string): string =>
  `${amount} ${noun}${amount === 1 ? "" : "s"}`;
