// The process that loads one engine, and sends its programs to the parent.
const { extract } = await import(`./engines/${process.argv[2].replace(".js", "")}.ts`);
process.send!(await extract(), () => process.exit());
