// Other tests count on this: a Pi that is loaded already starts as a new process would.
import { expect, test } from "vitest";
import { PI, runPi, scriptedModel, startPi } from "./pi.ts";
import { project } from "./project.ts";

const reporter = (label: string) => `import { VERSION } from "@earendil-works/pi-coding-agent";
import { count } from "../count.mjs";
export default () => {
  globalThis.harnessStarts = (globalThis.harnessStarts ?? 0) + 1;
  const { env, argv, title } = process;
  console.error("${label}", VERSION, title, process.cwd(), argv.slice(2), env.GIVEN, env.LEFT, count(), harnessStarts);
  env.LEFT = "over";
};`;

test.each(["in this process", "in the pool"])(
  "%s, Pi loads an edited extension, and keeps nothing of the Pi before it",
  async (where) => {
    if (where === "in the pool") await startPi(project());
    const app = project({ ".pi/count.mjs": "let calls = 0; export const count = () => ++calls;" });
    await scriptedModel(app);
    for (const label of ["first", "second"]) {
      app.write(".pi/extensions/report.ts", reporter(label));
      const [args, options] = [["-p", "Hello."], { env: { GIVEN: label } }];
      const inNewProcess = await app.run(PI, args, options);
      expect(inNewProcess).toMatchObject({
        code: 0,
        stdout: "ok\n",
        stderr: expect.stringContaining(label),
      });
      expect(await runPi(app, args, options)).toEqual(inNewProcess);
    }
  },
);

test("a Pi that does not start says why and exits 1, and this process is as it was", async () => {
  const look = () => [process.cwd(), { ...process.env }, process.argv];
  const app = project({ ".pi/extensions/bad.ts": "export default (" });
  await scriptedModel(app);
  const before = look();
  expect(await runPi(app, ["-p", "Hello."])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("bad.ts"),
  });
  expect(look()).toEqual(before);
});
