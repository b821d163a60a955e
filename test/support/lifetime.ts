const closers: (() => Promise<void>)[] = [];

/** A getter for something costly, which is opened on first use and kept until `closeHosts`. */
export function shared<T>(open: () => Promise<T>, close: (value: T) => unknown): () => Promise<T> {
  let opened: Promise<T> | undefined;
  return () => {
    if (opened) return opened;
    const opening = (opened = open());
    closers.push(async () => {
      opened = undefined;
      // Whoever asked for it has already been told if it failed to open.
      await opening.then(close, () => {});
    });
    return opening;
  };
}

/** Closes every device, browser and server. Tests do this after each file; a script does it before it ends. */
export async function closeHosts() {
  for (const close of closers.splice(0).reverse()) await close();
}
