import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import {
  fillPlaceholders,
  placeholderProblem,
} from "../../src/runtime/engine/placeholder-arguments.ts";
import { project } from "../support/project.ts";
import { AWKWARD } from "./tools.support.ts";

describe("actions", () => {
  test.each([
    ["printf '[%s]' {x}", "[@]"],
    ["printf '[%s]' \"a {x} b\"", "[a @ b]"],
    ["printf '[%s]' 'a {x} b' '{x}' \"{x}\"", "[a @ b][@][@]"],
    ["printf '[%s]' --name={x}.txt {x}{x}", "[--name=@.txt][@@]"],
    ["printf '[%s]' \"it's {x}\" '{\"é🙂\": {x}}'", '[it\'s @][{"é🙂": @}]'],
    ["true | printf '[%s]' {x} | cat && (printf '[%s]' {x})", "[@][@]"],
    ["printf '[%s]' \"$(printf '%s.' {x} '{x}')\"", "[@.@.]"],
    ["x=1; printf '[%s]' {y} ${x} \"${x}\" '${x}' \\{x} \"$x{x}\"", "[{y}][1][1][${x}][{x}][1@]"],
    ['sh -c \'printf "[%s]" "$1"\' sh {x}', "[@]"],
    ["V={x} printenv V", "@\n"],
    ["if true; then\n  printf '[%s]' {x}\nfi", "[@]"],
  ])("in %j the value is data", (run, expected) => {
    const { root, env, tree } = project();
    for (const x of AWKWARD) {
      const output = execFileSync("bash", ["-c", fillPlaceholders(run, { x })], {
        cwd: root,
        env,
        encoding: "utf8",
      });
      expect(output).toBe(expected.replaceAll("@", () => x));
    }
    expect(tree()).toEqual({});
  });

  test.each([
    ["sh -c 'echo {x}'", "the script of sh -c"],
    ['/bin/bash -euo pipefail -c "echo {x}"', "the script of /bin/bash -euo pipefail -c"],
    ["docker exec app sh -lc {x}", "the script of sh -lc"],
    ["find . -exec sh -c 'cat {x}' \\;", "the script of sh -c"],
    ["python3 -c 'print({x})'", "the script of python3 -c"],
    ["eval echo {x}", "the script of eval"],
    ['eval "$(echo {x})"', "the script of eval"],
    ["ssh host cat {x}", "the script of ssh"],
    ["sudo -u app ssh host cat {x}", "the script of ssh"],
    ["export V={x}", "the script of export"],
    ["echo {x} | sh", "a pipe to a shell"],
    ["echo $(({x} + 1))", "arithmetic"],
    ["(( {x} ))", "arithmetic"],
    ["echo $[{x}]", "arithmetic"],
    ["[[ {x} -eq 1 ]]", "[[ ]], which may do arithmetic on it"],
    ["cat <<EOF\n{x}\nEOF", "a heredoc"],
    ["cat <<'EOF'\n{x}\nEOF", "a heredoc"],
    ["sh <<< {x}", "a heredoc"],
    ["echo `echo {x}`", "backticks"],
    ["{x} --help", "the command's name"],
    ["true && ./bin/{x}", "the command's name"],
    ["timeout 5 {x}", "the command's name"],
    ["v={x}; echo $v", "a variable, which the shell may later split or run"],
    ["echo >&{x}", ">&, which expands it twice"],
    ["echo ${v:-{x}}", "shell syntax that is not a plain argument"],
    ["echo $'{x}'", "shell syntax that is not a plain argument"],
    ["echo hi # {x}", "a comment"],
  ])("%j is refused", (run, place) => {
    expect(placeholderProblem(run, ["x"])).toBe(`puts {x} inside ${place}. Move it to a script.`);
    expect(placeholderProblem(run, ["other"])).toBeUndefined();
  });

  test("a command with an open quote is refused", () => {
    expect(placeholderProblem("echo '{x}", ["x"])).toMatch(/^is not a whole shell command: /);
  });

  test.each([
    "python -m stash resync {x}",
    "bash scripts/sync.sh {x}",
    "npm run watch -- {x}",
    "uv run python -m app eval {x}",
    "grep -rn ssh {x} > out/{x}.txt",
    "git grep -l {x} | xargs wc -l",
  ])("%j is accepted", (run) => {
    expect(placeholderProblem(run, ["x"])).toBeUndefined();
  });
});
