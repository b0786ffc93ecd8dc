/** A mistake that the user can fix. The message names the place and the fix; `cli/run.ts` prints it and exits 2. */
export class UserError extends Error {}

/** One thing that is wrong in a file. The message ends with the fix. */
export interface FileMistake {
  line: number;
  column: number;
  message: string;
}

export class FileError extends UserError {
  readonly mistakes: FileMistake[];

  constructor(file: string, mistakes: FileMistake[]) {
    const lines = mistakes.map(
      ({ line, column, message }) => `${file}:${line}:${column}  ${message}`,
    );
    super(lines.join("\n"));
    this.mistakes = mistakes;
  }
}

/** The user pressed Ctrl-C or said no. Exit 130. */
export class Cancelled extends Error {}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
