// One process of pi-pool.ts. It relays the streams of the Pi that it runs.
import { spawnInProcess } from "./pi-in-process.ts";
import type { PiHandle } from "./pi-pool.ts";

let pi: PiHandle | undefined;
const send = (message: object) => process.connected && process.send(message);

process.on("message", ({ start, stdin }) => {
  if (!start) return void (stdin ? pi?.stdin.write(stdin) : pi?.stdin.end());
  pi = spawnInProcess(...start);
  for (const stream of ["stdout", "stderr"])
    pi[stream].on("data", (chunk) => send({ stream, chunk }));
  pi.on("close", (exitCode) => {
    pi = undefined;
    if (process.connected) send({ exitCode });
    else process.exit();
  });
});

// Only an orderly exit ends the shells that Pi has started.
process.on("disconnect", () => (pi ? pi.stdin.end() : process.exit()));
