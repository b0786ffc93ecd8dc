// Lends this process to a program that a test runs without starting one.

/** Gives this process a program's working folder and environment. The result takes them back. */
export function enter(cwd: string, env: NodeJS.ProcessEnv) {
  const before = { cwd: process.cwd(), env: { ...process.env } };
  process.chdir(cwd);
  setEnv(env);
  return () => {
    process.exitCode = undefined;
    setEnv(before.env);
    process.chdir(before.cwd);
  };
}

function setEnv(env: NodeJS.ProcessEnv) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env))
    if (value !== undefined) process.env[name] = value;
}

/** Replaces properties of an object. The result puts them back. */
export function replace(target: object, values: object) {
  const before = Object.keys(values).map((key) => [
    key,
    Object.getOwnPropertyDescriptor(target, key),
  ]);
  for (const [key, value] of Object.entries(values))
    Object.defineProperty(target, key, { value, configurable: true, writable: true });
  return () => Object.defineProperties(target, Object.fromEntries(before));
}
