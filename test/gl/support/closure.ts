// Turns a function into source text together with the variables and helpers that it uses, so that a page can run it.
import { Session } from "node:inspector";

const session = new Session();
session.connect();

/** A session with one's own thread answers at once. */
function ask(method: string, parameters: object) {
  let answer;
  session.post(method, parameters, (error, result) => (answer = error ?? result));
  return answer;
}

const slot: { value?: unknown } = Object.assign(globalThis, { closureSlot: {} }).closureSlot;
const slotId = ask("Runtime.evaluate", { expression: "closureSlot" }).result.objectId;
const propertiesOf = ({ objectId }) => ask("Runtime.getProperties", { objectId, ownProperties: true });

/** The variables among `names` that a function can see, except the globals. */
function captured(closure: unknown, names: Set<string>) {
  slot.value = closure;
  const { internalProperties } = propertiesOf(ask("Runtime.evaluate", { expression: "closureSlot.value" }).result);
  const scopes = propertiesOf(internalProperties.find(({ name }) => name === "[[Scopes]]").value).result;
  const variables = new Map<string, unknown>();
  for (const { value: scope } of scopes) {
    if (!scope.objectId || scope.description === "Global") continue;
    for (const { name, value } of propertiesOf(scope).result) {
      if (!names.has(name) || variables.has(name) || !value) continue;
      const functionDeclaration = "function (value) { this.value = value; }";
      ask("Runtime.callFunctionOn", { objectId: slotId, functionDeclaration, arguments: [value] });
      variables.set(name, slot.value);
    }
  }
  return variables;
}

/** The body of a function that returns a copy of `root`, which may hold plain data, typed arrays and functions. */
export function closureSource(root: unknown) {
  const indices = new Map<unknown, number>();
  const functions: string[] = [];

  function functionSource(closure: object) {
    if (indices.has(closure)) return `made[${indices.get(closure)}]()`;
    const index = indices.size;
    indices.set(closure, index);
    const text = String(closure);
    if (text.endsWith("[native code] }")) return "undefined";
    const names = new Set(text.match(/[\p{ID_Continue}$]+/gu));
    const fields = [...captured(closure, names)].map(
      ([name, value]) => `get ${name}() { return known.${name} ??= ${source(value, names)}; }`,
    );
    const isMethod = /^(async )?(?!function|async)[\w$]+\(/.test(text);
    const expression = isMethod ? `Object.values({ ${text} })[0]` : text;
    functions[index] = `(known => () => { with ({ ${fields} }) return ${expression}; })({})`;
    return `made[${index}]()`;
  }

  function source(value: unknown, names?: Set<string>): string {
    if (typeof value === "function") return functionSource(value);
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || !value) return Object.is(value, -0) ? "-0" : String(value);
    if (Array.isArray(value)) return `[${value.map((item) => source(item))}]`;
    if (ArrayBuffer.isView(value)) return `new ${value.constructor.name}(new Uint8Array([${bytesOf(value)}]).buffer)`;
    if (value instanceof Map || value instanceof Set) return `new ${value.constructor.name}(${source([...value])})`;
    if (value instanceof RegExp) return String(value);
    // Of an imported module, only the exports that the function names.
    const keys = Object.keys(value).filter((key) => value[Symbol.toStringTag] !== "Module" || names?.has(key));
    return `{ ${keys.map((key) => `${JSON.stringify(key)}: ${source(value[key])}`)} }`;
  }

  const result = source(root);
  return `const made = [${functions}]; return ${result};`;
}

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
