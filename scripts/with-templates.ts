// For `tsx --import`: lets a script import template code that imports another module's files.
import { register } from "node:module";

register("./template-imports.ts", import.meta.url);
