// Ways to see which keys a `.env` file has, that show none of its values.
import type * as Bash from "unbash";
import type { Call } from "./call.ts";

const DOTENV_FILE = /(^|\/)\.env(\.[\w.-]+)?$/;
/** Each is a whole command, less its files. */
const CUTS_OFF_VALUES =
  /^(cut (-d ?= -f ?1|-f ?1 -d ?=)|sed s\/=\.\*\/[=*.<>\w]*\/|awk -F ?= \{ ?print \$1 ?\}|grep (-E )?-E?oE? (-E )?\^(\[(\^=|[-\w]+)\][*+]?)+=?)$/;

export function showsOnlyKeys({ name, args }: Call): boolean {
  const own = args.filter((arg) => !DOTENV_FILE.test(arg));
  return own.length < args.length && CUTS_OFF_VALUES.test([name, ...own].join(" "));
}

/** As in `cat .env | grep -q KEY`: the second stage only counts what the first prints. */
export function isOnlyCounted([first, second]: readonly Bash.SyntaxNode[]): boolean {
  if (first?.type !== "Command" || second?.type !== "Command") return false;
  const [reads, counts] = [first, second].map(({ name, args }) =>
    [name, ...args].map((word) => word?.text).join(" "),
  );
  return (
    first.redirects.length === 0 &&
    /^(cat|grep) [^`(]*$/.test(reads ?? "") &&
    /^(grep -[EFisv]*[qc]|wc -l$)/.test(counts ?? "")
  );
}
