import { run } from "./run.ts";

// `harness list | head -1` closes the pipe. The work goes on to its end, unheard.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

void run(process.argv.slice(2));
