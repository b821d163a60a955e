// Damaged programs: each must be refused at a place in its text, or give valid IR.
import { expect, test } from "vitest";
import { validateModule } from "../../../src/ir/validate.ts";
import { readAssembly } from "../../../src/read/arb/index.ts";
import { dice } from "../../gl/shaders/kit.ts";

const programs = {
  vertex: `!!ARBvp1.0 OPTION ARB_position_invariant ; ADDRESS A ; TEMP a , b ; ATTRIB n = vertex . attrib [ 6 ] ;
    PARAM p [ ] = { program . env [ 1 .. 3 ] , state . matrix . mvp . inverse , { 1 , -2.5e1 } } ;
    OUTPUT o = result . color . back ; ALIAS q = p ; ARL A . x , n . y ; LIT a . xz , - q [ A . x + 1 ] . wzyx ;
    SWZ b , a , 0 , -1 , x , w ; POW o , b . x , state . light [ 1 ] . half . z ; LOG result . fogcoord , 2 . x ; END`,
  fragment: `!!ARBfp1.0 OPTION ARB_fragment_program_shadow ; TEMP a ; PARAM c = state . texenv . color ;
    TXP a , fragment . texcoord [ 1 ] , texture [ 2 ] , SHADOW2D ; TXB_SAT a . rg , a , texture , RECT ; KIL - a . a ;
    SCS result . depth , fragment . position . x ; CMP result . color , a , c , program . local [ 0 ] ; END`,
};

test.each(["vertex", "fragment"] as const)("%s programs", (stage) => {
  const { pick, between } = dice(3);
  const words = Object.values(programs).flatMap((text) => text.split(/\s+/));
  const others = ["", "constructor", "__proto__", "1e999", "99999999999", "\0", "é", "#"];
  let loaded = 0;
  for (let i = 0; i < 2000; i++) {
    const tokens = programs[stage].split(/\s+/);
    tokens[Math.floor(between(1, tokens.length))] = pick(i % 4 ? words : others);
    const text = tokens.join(" ");
    const result = readAssembly(stage, text);
    if (result instanceof Error) expect(result.position).toBeLessThanOrEqual(text.length);
    else validateModule(result.module);
    loaded += Number(!(result instanceof Error));
  }
  expect(loaded).toBeGreaterThan(50);
});
