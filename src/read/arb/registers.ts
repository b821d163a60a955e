// The names that an assembly program declares, and the operands that refer to them.
import { binary, construct, index, literal, reference, swizzle, unary } from "../../ir/expressions.ts";
import type { Expression, Statement } from "../../ir/nodes.ts";
import { declare, variable } from "../../ir/statements.ts";
import { arrayType, f32, i32, vec4f } from "../../ir/types.ts";
import type { Cursor } from "./cursor.ts";
import { vector, type Interface } from "./interface.ts";
import { assemblyLimits, type Counts } from "./limits.ts";
import { readParameters, type Parameter } from "./parameters.ts";

interface ParameterArray {
  readonly kind: "array";
  readonly elements: readonly Parameter[];
  /** Made when an address register first picks from it. */
  whole?: Expression;
}

type Register =
  ParameterArray | { readonly kind: "temporary" | "address" | "input" | "output"; readonly read: () => Expression };

export class Registers {
  readonly body: Statement[] = [];
  readonly counts: Counts = {
    instructions: 0,
    temporaries: 0,
    parameters: 0,
    attributes: 0,
    addressRegisters: 0,
    lookups: 0,
    indirections: 0,
  };
  readonly #c: Cursor;
  readonly #io: Interface;
  readonly #isReserved: (word: string) => boolean;
  readonly #addressed = new Set<string | undefined>();
  readonly #named = new Map<string, Register>();

  constructor(c: Cursor, io: Interface, isReserved: (word: string) => boolean) {
    this.#c = c;
    this.#io = io;
    this.#isReserved = isReserved;
  }

  count(what: keyof Counts & keyof typeof assemblyLimits, more = 1): void {
    const most = assemblyLimits[what];
    if ((this.counts[what] += more) > most) this.#c.fail(`The program has too many ${what}: the most is ${most}.`);
  }

  #newName(): string {
    const c = this.#c;
    if (!/^[A-Za-z_$]/.test(c.text) || this.#isReserved(c.text)) c.expected("a new name");
    if (this.#named.has(c.text)) c.fail(`"${c.text}" is already declared.`);
    return c.take();
  }

  #find(what: string, ...kinds: Register["kind"][]): Register {
    const register = this.#named.get(this.#c.text);
    if (!register || (kinds.length > 0 && !kinds.includes(register.kind))) this.#c.expected(what);
    this.#c.take();
    return register;
  }

  #read(what: string, ...kinds: Exclude<Register["kind"], "array">[]): Expression {
    return (this.#find(what, ...kinds) as Exclude<Register, ParameterArray>).read();
  }

  /** What follows TEMP or ADDRESS. */
  declareVariables(kind: "temporary" | "address"): void {
    do {
      this.count(kind === "address" ? "addressRegisters" : "temporaries");
      const local = variable(this.#newName(), kind === "address" ? i32 : vec4f, "function");
      this.body.push(declare(local));
      this.#named.set(local.name, { kind, read: () => reference(local) });
    } while (this.#c.accept(","));
  }

  /** What follows ATTRIB, OUTPUT or ALIAS. */
  declareBinding(keyword: string): void {
    const c = this.#c;
    const name = this.#newName();
    c.expect("=");
    if (keyword === "ALIAS") return void this.#named.set(name, this.#find("a declared name"));
    const isInput = keyword === "ATTRIB";
    c.expect(isInput ? c.stage : "result");
    const place = isInput ? this.#io.readAttribute() : this.#io.readResult();
    this.#named.set(name, { kind: isInput ? "input" : "output", read: () => place });
  }

  /** What follows PARAM. */
  declareParameters(): void {
    const c = this.#c;
    const name = this.#newName();
    if (!c.accept("[")) {
      c.expect("=");
      this.count("parameters");
      return void this.#named.set(name, { kind: "input", read: readParameters(c, this.#io, false)[0].read });
    }
    const length = c.text === "]" ? undefined : c.integer(assemblyLimits.parameters + 1);
    for (const text of "]={") c.expect(text);
    const elements: Parameter[] = [];
    do {
      const more = readParameters(c, this.#io, true);
      this.count("parameters", more.length);
      elements.push(...more);
    } while (c.accept(","));
    if (length !== undefined && length !== elements.length) {
      c.fail(`"${name}" is declared with ${length} elements, and is given ${elements.length}.`);
    }
    c.expect("}");
    this.#named.set(name, { kind: "array", elements });
  }

  /** A run of one bank is a uniform array. Any other array is put together when the program runs. */
  #whole({ elements }: ParameterArray): Expression {
    for (const { name } of elements) {
      if (this.#addressed.has(name))
        this.#c.fail("Arrays that an address register picks from cannot repeat a binding.");
      if (name) this.#addressed.add(name);
    }
    const type = arrayType(vec4f, elements.length);
    const { bank, index: first = 0 } = elements[0];
    if (bank && elements.every((one, i) => one.bank === bank && one.index === first + i)) {
      return this.#io.uniform(`${bank}[${first}..${first + elements.length - 1}]`, type);
    }
    const local = variable("parameters", type, "function");
    const values = elements.map(({ read }) => read());
    this.body.push(declare(local, construct(type, values)));
    return reference(local);
  }

  /** The one component of an address register. */
  address(): Expression {
    const address = this.#read("an address register", "address");
    this.#c.member(["x"]);
    return address;
  }

  #element(array: ParameterArray): Expression {
    const c = this.#c;
    c.expect("[");
    let element: Expression;
    if (c.seesNumber) element = array.elements[c.integer(array.elements.length)].read();
    else {
      let position = this.address();
      if (c.text === "+" || c.text === "-") {
        position = binary(c.sign() ? "-" : "+", position, literal(i32, c.integer(assemblyLimits.parameters)));
      }
      element = index((array.whole ??= this.#whole(array)), position);
    }
    c.expect("]");
    return element;
  }

  #register(): Expression {
    const c = this.#c;
    if (c.accept(c.stage)) return this.#io.readAttribute();
    if (c.seesNumber || ["{", "state", "program"].includes(c.text)) return readParameters(c, this.#io, false)[0].read();
    const register = this.#find("something to read", "temporary", "input", "array");
    return register.kind === "array" ? this.#element(register) : register.read();
  }

  /** The letters must all come from xyzw, or in a fragment program all from rgba. */
  #lanes(letters: string): number[] | undefined {
    return (this.#c.stage === "vertex" ? ["xyzw"] : ["xyzw", "rgba"])
      .map((alphabet) => [...letters].map((letter) => alphabet.indexOf(letter)))
      .find((lanes) => lanes.length > 0 && !lanes.includes(-1));
  }

  #takeLanes(what: string, fits: (lanes: number[]) => boolean): number[] {
    const lanes = this.#lanes(this.#c.text);
    if (!lanes || !fits(lanes)) this.#c.expected(what);
    this.#c.take();
    return lanes;
  }

  #extendedSwizzle(): Expression {
    const c = this.#c;
    const register = this.#register();
    let letters = "";
    const components = [0, 1, 2, 3].map(() => {
      c.expect(",");
      const negates = c.sign();
      const isNumber = c.text === "0" || c.text === "1";
      if (!isNumber) letters += c.text;
      const isComponent = (lanes: number[]): boolean => lanes.length === 1 && !!this.#lanes(letters);
      const component = isNumber
        ? literal(f32, Number(c.take()))
        : swizzle(register, this.#takeLanes("0, 1 or a component", isComponent));
      return negates ? unary("-", component) : component;
    });
    return vector(...components);
  }

  /** `kind` is a letter of an `Instruction`'s operands. */
  source(kind: string): Expression {
    if (kind === "e") return this.#extendedSwizzle();
    const c = this.#c;
    const negates = c.sign();
    let value = this.#register();
    if (c.accept(".")) {
      const fits = ({ length }: number[]): boolean => length === 1 || (length === 4 && kind === "v");
      value = swizzle(value, this.#takeLanes(kind === "s" ? "one component" : "one component or four", fits));
    } else if (kind === "s") c.expected("the component to take, such as .x");
    if (kind === "v") value = swizzle(value, [0, 1, 2, 3]);
    return negates ? unary("-", value) : value;
  }

  destination(): [register: Expression, lanes: number[]] {
    const c = this.#c;
    const register = c.accept("result")
      ? this.#io.readResult()
      : this.#read("something to write", "temporary", "output");
    const isInOrder = (lanes: number[]): boolean => lanes.every((lane, i) => i === 0 || lane > lanes[i - 1]);
    return [register, c.accept(".") ? this.#takeLanes("components in their order", isInOrder) : [0, 1, 2, 3]];
  }
}
