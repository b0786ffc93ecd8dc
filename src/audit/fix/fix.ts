// What `audit --fix` would do about one problem. A fix is given only where it is surely what the owner meant.

/** Each whole `from` on that line becomes `to`. */
export interface TextEdit {
  line: number;
  from: string;
  to: string;
}

export type Fix = { summary: string } & (
  | { action: "move"; from: string; to: string }
  | { action: "write-runtime"; path: string }
  /** Without `to`, it removes the key. */
  | { action: "edit-setting"; keys: string[]; to?: string }
  | { action: "edit-entry"; key: string; entry: string; to: string }
  | { action: "unignore"; lines: string[] }
  | { action: "edit-text"; path: string; edits: TextEdit[] }
  | { action: "remove-commas"; path: string }
  /** `to` is from the link's folder. */
  | { action: "relink"; path: string; to: string }
);

export function editing(path: string, edits: TextEdit[]): Fix {
  const changes = new Set(edits.map(({ from, to }) => `${from} to ${to}`));
  const summary = `Change ${[...changes].join(", and ")} in ${path}.`;
  return { action: "edit-text", path, edits, summary };
}
