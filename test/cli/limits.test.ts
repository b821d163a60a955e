import { expect, it } from "vitest";
import { validateWithDawn } from "../support/validators.ts";
import { badInputs, longFunctions } from "./extremes.ts";
import { folderWith } from "./run.ts";

// Each runs in a process with a 512 MB heap. `npm run bench -- refusals` times them.

it.each(Object.keys(badInputs))("refuses %s with a diagnostic", async (name) => {
  const { files, message } = badInputs[name];
  const result = await folderWith(files).run(["lower", ...Object.keys(files).filter((file) => file.startsWith("a."))]);
  expect(result).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^\w\.[\w.]+:\d+:\d+: error: .*\n.*\n\s*\^\n$/),
  });
  expect(result.stderr).toMatch(message);
});

// naga takes many seconds over a function so long, so Dawn alone judges it.
it.each(Object.keys(longFunctions))("lowers a function of 20,000 statements in %s", async (file) => {
  const { status, stdout } = await folderWith({ [file]: longFunctions[file] }).run(`lower ${file} --blend hue`);
  expect([status, stdout.split("\n").length > 20_000, await validateWithDawn(stdout)]).toEqual([0, true, ""]);
});
