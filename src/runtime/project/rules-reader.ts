// The rules in force: damage-control-rules.yaml, with the paths that the answers have gained since it was written.
import { join } from "node:path";
import { EVERYTHING, failedClosed } from "../../guard/rules/fail-closed.ts";
import { MOST_RULES_BYTES, tooLarge } from "../../guard/rules/limits.ts";
import { illegible, parseRules } from "../../guard/rules/parse-rules.ts";
import {
  noRules,
  type ParseYaml,
  type PathLists,
  problemIn,
  RULES_FILE,
  type Rules,
} from "../../guard/rules/rules-format.ts";
import { type FileState, watchedFile } from "../../guard/rules/watched-file.ts";
import { ANSWERS, LOCK } from "../../shared/paths.ts";
import { answeredPaths, hasPaths, lackedBy, lockedRules, withAnswered } from "./answered-paths.ts";

const MOST_ANSWERS_BYTES = 1_000_000;
const MOST_LOCK_BYTES = 2_000_000;
const NO_FILE: FileState = { text: "", fault: "missing" };

/**
 * Gives a function that returns the rules as they are on disk now: the very same object while nothing has changed,
 * since compiled globs are cached by their list. Only a project's own rules file has answers.
 */
export function rulesReader(root: string, parseYaml: ParseYaml, file = RULES_FILE): () => Rules {
  const beside = (name: string, mostBytes: number) =>
    file === RULES_FILE ? watchedFile(join(root, name), mostBytes) : () => NO_FILE;
  const readRules = watchedFile(join(root, file), MOST_RULES_BYTES);
  const readAnswers = beside(ANSWERS, MOST_ANSWERS_BYTES);
  const readLock = beside(LOCK, MOST_LOCK_BYTES);
  let last: { own: FileState; answers: FileState; lock?: FileState; rules: Rules } | undefined;
  let answered: PathLists | undefined;
  let sound: Rules | undefined;

  return () => {
    const [own, answers] = [readRules(), readAnswers()];
    const isSame = last?.own === own && last.answers === answers;
    if (last && isSame && (!last.lock || last.lock === readLock())) return last.rules;

    let rules = rulesOf(own, parseYaml);
    answered = answeredPaths(answers, parseYaml, answered);
    const lacking = lackedBy(rules, answered);
    // The lock is large, and most of the time the rules hold every answered path.
    const lock = rules.problem || hasPaths(lacking) ? readLock() : undefined;
    const locked = lock && lockedRules(lock.text, parseYaml);
    if (rules.problem) rules = failedClosed(rules, ...[sound, locked].filter((one) => !!one));
    // A path that was applied once and is gone now was taken out by the user.
    const added = lackedBy(locked, lacking);
    if (hasPaths(added)) rules = withAnswered(rules, added, answers.text);
    if (answers.fault === "too large" && !rules.problem) {
      const problem = problemIn(ANSWERS, tooLarge(MOST_ANSWERS_BYTES));
      rules = failedClosed({ ...rules, zeroAccessPaths: EVERYTHING, problem }, rules);
    }
    if (!rules.problem) sound = rules;
    last = { own, answers, lock, rules };
    return rules;
  };
}

function rulesOf({ text, fault }: FileState, parseYaml: ParseYaml): Rules {
  if (!fault) return parseRules(text, parseYaml, { lenient: true });
  if (fault === "too large") return illegible(tooLarge(MOST_RULES_BYTES));
  const isMissing = fault === "missing";
  const state = isMissing ? "is missing" : `cannot be read (${fault})`;
  const problem = `${RULES_FILE} ${state}. Restore it from git, or with \`npx create-harness add guard\`.`;
  return { ...noRules(), zeroAccessPaths: isMissing ? [] : EVERYTHING, problem };
}
