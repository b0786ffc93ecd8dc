// Our lines in a file that may hold the user's too. Theirs are kept byte for byte.
const START = "# create-harness: start. `update` rewrites these lines; put yours outside them.";
const END = "# create-harness: end";

/** A start with no end is no block, so that the lines after it are never taken for ours. */
const BLOCK =
  /(?<=^|^\xEF\xBB\xBF|^\uFEFF)# create-harness: start.*\r?\n((?:(?!# create-harness: start).*\r?\n)*?)# create-harness: end.*(?:\r?\n)?/gm;

export const outsideBlock = (text: string): string => text.replace(BLOCK, "");

export function linesInBlock(text: string): string[] {
  return [...text.matchAll(BLOCK)].flatMap(([, lines = ""]) => lines.split(/\r?\n/).slice(0, -1));
}

/** The file with just these lines in our block, or nothing if it would be empty. */
export function withBlock(old: Buffer | undefined, lines: string[]): Buffer | undefined {
  // Latin-1 gives every byte back as it came, whatever the file's encoding.
  const text = old?.toString("latin1") ?? "";
  const ours = lines.map((line) => Buffer.from(line).toString("latin1"));
  if (linesInBlock(text).join("\n") === ours.join("\n")) return old;

  const theirs = outsideBlock(text);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = /[^\n]$/.test(theirs) ? newline : "";
  // The block goes last, since the last line that matches wins.
  const block = ours.length > 0 ? gap + [START, ...ours, END, ""].join(newline) : "";
  return theirs || block ? Buffer.from(theirs + block, "latin1") : undefined;
}

/** The pattern, in a file inside `.pi/`, that matches just this path. */
export function patternFor(file: string): string {
  return file.slice(".pi".length).replace(/[*?[\\]/g, "\\$&");
}
