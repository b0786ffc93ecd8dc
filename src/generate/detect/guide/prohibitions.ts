// The commands that a guide plainly forbids: "Never run `npm run build`".
import { ROLES, type Role } from "../stacks/stack.ts";
import { placeOf, type Statement, sentencesOf, spansIn } from "./statements.ts";

export interface Prohibition {
  /** As the guide has it. Absent: it names only the job, as in "Do not run the build". */
  command?: string;
  role?: Role;
  /** With more arguments the command is fine. */
  isOnlyBare: boolean;
  /** The job is wanted, but done in another way. */
  hasAlternative: boolean;
  source: string;
}

const NEVER = "(?:never|do not|don't|must not|mustn't|should not|shouldn't|avoid)(?: ever)?";
const RUN = "run|running|execute|invoke";
const ORDER = new RegExp(
  `\\b${NEVER} (?:directly |manually |automatically )?(?:(${RUN})|use|using|call|do)\\b:? ?(the |a )?(bare |plain |raw )?(?:commands? )?|^(?:forbidden|prohibited|banned): ?`,
  "i",
);
const SPANS = /^`[^`]+`(?:(?:,? (?:or|and|nor)|,| ?\/) ?`[^`]+`)*/;

/** What may follow the command. Anything else, such as "on main" or "while it runs", limits the rule to some cases. */
const PLAIN_END =
  /^( commands?)?( directly| yourself| manually| by hand| automatically| locally| at all| here| ever| in this (repo\w*|project)| in your \w+)*($|[.!;:,(]| ?[—–(]| --? | (unless|because|since|as|instead|to (verify|check|test|validate|install|respect))\b| without (\w+ ){0,3}(ask|permi|explicit|confirm|approv|consent|being))/i;
const BARE_END =
  /^( directly)? (without|with no|alone|on its own|by itself|for the (whole|entire|full))\b/i;
const CONDITION = /\b(if|when|while|unless|during|once|after|before|on|in|for|inside)\b[^.:]*$/i;

/** It heads a list of what not to do. */
const BAD_LIST = new RegExp(
  `^((important|critical|note|warning): )?(\\w+ ){0,3}${NEVER}( (${RUN}|use|do))?( (these|this|the following|any of these))?( commands)?( directly| yourself)?:?$|^(forbidden|prohibited|banned)\\b`,
  "i",
);

/** "Never use `any`" is about code. So without "run", only these count as programs. */
const PROGRAM =
  /^(\.\/|bin\/|(git|gh|npm|npx|pnpm|yarn|bunx?|pip3?|python3?|uv|poetry|conda|pytest|jest|vitest|tsc|cargo|rustfmt|go|mvn|gradle|bundle|rails|rake|composer|php|dotnet|mix|flutter|dart|xcodebuild|terraform|tofu|helm|kubectl|docker|docker-compose|prisma|drizzle-kit|alembic|sudo)( |$)|(make|just|task|mise|swift|deno|node|rm) \S)/;
const COMMAND = /^[a-z./][\w./:-]*( [^(){};|&]+)?$/;
const IN_WORDS =
  /^[a-z][\w./:=-]*( (?!(or|and|unless|directly|yourself|manually|because|since|as|without|to|on|in|for|if|when|with|here|instead)\b)[\w./:=-]*[\w/])*/;

const JOBS: [RegExp, Role][] = [
  [/^((full|whole|entire) )?(test suite|tests)/i, "test"],
  [/^((full|production) )?builds?( commands?)?/i, "build"],
  [/^(any )?lint(ers?|ing)?( commands?)?/i, "lint"],
  [/^(any )?(code |auto-?)?format(ters?|ting( commands?| tools?)?)/i, "format"],
];

export function prohibitionsIn(statements: Statement[]): Prohibition[] {
  return statements.flatMap((statement) => {
    const { text, kind } = statement;
    const rest = {
      source: placeOf(statement),
      hasAlternative: /\b(directly|instead)\b|(?<!(not|never|n't) )\buse `/i.test(text),
    };
    if (kind === "code") return [];
    const listed =
      kind === "item" && isInBadList(statement)
        ? named(text.replace(/^(run(ning)?|use|using) /i, ""), false)
        : [];
    return [...listed, ...sentencesOf(text).flatMap(ordered)].map((one) => ({ ...one, ...rest }));
  });
}

/** Whether it shows what not to do, plainly or not. Such a line gives no command to use. */
export const isInBadList = ({ intro, headings }: Statement): boolean =>
  BAD_LIST.test(intro?.text.replace(/^[^\w`]+/, "") ?? "") ||
  (!/\b(instead|safe|do|always)\b/i.test(intro?.text ?? "") &&
    BAD_LIST.test(headings.at(-1)?.replace(/^\W+/, "") ?? ""));

type Named = Pick<Prohibition, "command" | "role" | "isOnlyBare">;

function ordered(sentence: string): Named[] {
  const order = ORDER.exec(sentence);
  if (!order) return [];
  const [words, run, , bare] = order;
  const before = sentence.slice(0, order.index);
  const isDescription = /\b(we|they|it|that|which|who|tests|hooks|jobs|to|need|ci) $/i.test(before);
  if (CONDITION.test(before.replace(/.*[;—–]/, "")) || isDescription) return [];
  const rest = sentence.slice(order.index + words.length);
  const job = JOBS.find(([name]) => name.test(rest) && PLAIN_END.test(rest.replace(name, "")));
  if (run && job) return [{ role: job[1], isOnlyBare: true }];
  return named(rest, !!run).flatMap((one): Named[] => [
    { ...one, isOnlyBare: one.isOnlyBare || !!bare },
    ...ROLES.flatMap((role) => (one.command === role ? { role, isOnlyBare: true } : [])),
  ]);
}

/** The commands at the start of a text. */
function named(text: string, isRun: boolean): Named[] {
  const spans = SPANS.exec(text)?.[0];
  const list = spans ?? (isRun ? IN_WORDS.exec(text)?.[0] : undefined);
  if (!list) return [];
  const end = text.slice(list.length);
  const isPlain = PLAIN_END.test(end);
  if (!isPlain && !BARE_END.test(end)) return [];
  return (spans ? spansIn(spans) : [list])
    .map((command) => command.replace(/ (<.*|\[.*|\.{3}|…|\*)$/, ""))
    .filter((command) => COMMAND.test(command) && ((isRun && spans) || PROGRAM.test(command)))
    .map((command) => ({ command, isOnlyBare: !isPlain }));
}
