export const FILES = {
  "src/orders.py": "cents = 100",
  "tests/test_orders.py": "",
  "AGENTS.md": "# Rules\n\n- Always use httpx for\n  outgoing requests, never urllib.\n",
  ".env": "KEY=closed",
  "../outside.txt": "not the project's",
  "a.yaml": "version: 1\nleads: [{ name: src }, { name: tests }, { name: docs }]\n",
};
export const cite = (text, ...files) => ({
  text,
  files: files.length > 0 ? files : ["src/orders.py:1"],
});
export const GOOD = {
  conventions: [cite("Keep money in whole cents.")],
  leads: [
    { name: "core", owns: ["src/"], lessons: [cite("Orders are never deleted, only voided.")] },
    {
      name: "tests",
      owns: ["tests/"],
      lessons: [cite("Each test builds its own basket.", "tests/test_orders.py")],
    },
  ],
  skill: {
    name: "add-discount",
    description: "Use to add a discount",
    steps: ["Extend `price(order) > 0`.", "Run `pytest -q`."],
    files: ["src/"],
  },
  prompt: {
    name: "explain-order",
    description: "Explain an order",
    body: "Trace $ARGUMENTS\nthrough checkout.",
    files: ["src/orders.py"],
  },
  claims: [cite("No amount is a float.")],
};
