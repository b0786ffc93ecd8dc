// Pi's own command line. Each command counts as a read or a change of the file that it works on.
import { parseArguments } from "../../shared/arguments.ts";
import { child } from "../../shared/disk.ts";
import type { Call } from "./call.ts";
import { otherProgram } from "./other.ts";

export function piCommand(call: Call): void {
  const { args, shell } = call;
  const { operands, has, values } = parseArguments(args, "--agent-dir --provider --model");
  otherProgram(call, false);
  if (has("-h --help")) return;
  const moved =
    values("--agent-dir")[0] ??
    shell.variables.get("PI_CODING_AGENT_DIR")?.[0] ??
    shell.place.env.PI_CODING_AGENT_DIR;
  const agent = (moved || "~/.pi/agent").replace(/^~(?=\/|$)/, () => shell.place.home);
  const scope = has("-l --local") ? ".pi" : agent;
  const is = (command: RegExp) => command.test(`${operands[0]} ${operands[1] ?? ""}`);

  if (is(/^auth print-/) || (is(/^auth check$/) && has("--credentials")))
    shell.touch("read", [child(agent, "auth.json")]);
  if (is(/^auth log(in|out)$/)) shell.touch("write", [child(agent, "auth.json")]);
  if (is(/^mcp log(in|out)$/)) shell.touch("write", [child(agent, "mcp-auth.json")]);
  if (is(/^mcp (add|remove)$/)) shell.touch("write", [child(scope, "mcp.json")]);
  const updatesPackages =
    is(/^update /) && (has("--all --extensions --extension") || !is(/ (self|pi)?$/));
  if (updatesPackages || is(/^(install|remove|uninstall|config) /))
    shell.touch("write", [child(scope, "settings.json")]);
  // `@notes.md` puts that file into the prompt.
  shell.touch(
    "read",
    operands.flatMap((word) => /^@(.+)/.exec(word)?.[1] ?? []),
  );
}
