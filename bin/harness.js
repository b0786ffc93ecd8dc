#!/usr/bin/env node
// Saving compiled code takes time, which only a command that is run again and again repays.
require(process.argv[2] === "audit" ? "../dist/cli/cached-main.cjs" : "../dist/cli/main.cjs");
