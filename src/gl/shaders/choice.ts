// What decides the code of a draw: the caller's stages, the keys of the fixed ones, and the textures that they sample.
import { get, put } from "../../fixed/bits.ts";
import { equivalentFormat } from "../../fixed/environment.ts";
import { environments, FragmentBits, UnitBits, UNITS, VertexBits } from "../../fixed/keys.ts";
import { baseFormats, SamplingKey, withoutFormat } from "../../fixed/sampling-key.ts";
import * as GL from "../api/enums.ts";
import { invalidOperation } from "../api/errors.ts";
import type { Context } from "../context.ts";
import type { DrawKind } from "../draw/stages.ts";
import { drawTarget } from "../framebuffers/draw-target.ts";
import { Dirty } from "../state/dirty.ts";
import { environmentModes } from "../state/tables.ts";
import { sampledByShader, sampledByUnit, type Sampled } from "../textures/sampling.ts";
import { AssemblyPrograms } from "./assembly.ts";
import { changesQ, combinerKey, coordinatesKey, hasHighlights } from "./fixed-keys.ts";
import { lightingBits, lightsKey } from "./fixed-keys.ts";
import { GlslObjects } from "./objects.ts";
import { samplerConflict, type StageTexture, type UserStage } from "./user-stage.ts";

/** A GLSL stage comes before an assembly program, and nothing stands for the fixed stage. */
export function stageInUse(gl: Context, stage: "vertex" | "fragment"): UserStage | undefined {
  const glsl = gl.part(GlslObjects).executable?.[stage];
  const { programs } = gl.state;
  if (glsl || !(stage === "vertex" ? programs.vertexProgram : programs.fragmentProgram)) return glsl;
  return (
    gl.part(AssemblyPrograms)[stage].bound.stage ?? invalidOperation(`The ${stage} program is enabled, but empty.`)
  );
}

const isEnabled = (plane: { enabled: boolean }): boolean => plane.enabled;

export class Choice {
  vertex: UserStage | undefined;
  fragment: UserStage | undefined;
  readonly vertexKey = { bits: 0, lights: 0, materials: 0, coordinates: new Int32Array(UNITS) };
  readonly fragmentKey = {
    bits: 0,
    units: Array.from({ length: UNITS }, () => ({ bits: 0, sampling: 0, rgb: 0, alpha: 0 })),
  };
  /** A bit for each unit whose coordinates a point sprite replaces. */
  sprites = 0;
  /** What the fixed fragment stage samples, by unit, and after that what `userTextures` do. */
  readonly sampled = new Array<Sampled | undefined>(UNITS).fill(undefined);
  /** With the two stages, the first `length` of these tell one program from another. */
  readonly words: number[] = [];
  length = 0;

  readonly #gl: Context;
  #hasChanged = false;
  #enabledUnits = 0;
  /** Once a highlight has been drawn, every lit program has the code for them. That halves the number of programs. */
  #hasHighlights = false;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** The bits of `Dirty` that may change the choice. */
  get dependsOn(): number {
    const bits = Dirty.program | Dirty.textures | Dirty.vertexCode | Dirty.fragmentCode | Dirty.framebuffer;
    return this.#hasHighlights ? bits : bits | Dirty.material;
  }

  get userTextures(): StageTexture[] {
    return [...(this.vertex?.textures ?? []), ...(this.fragment?.textures ?? [])];
  }

  /** Says whether the program is another than it was. Pixels have no vertex stage to choose. */
  update(dirty: number, kind: DrawKind, isForPixels = false): boolean {
    const { vertex, fragment, length } = this;
    if (dirty & Dirty.program) {
      this.vertex = isForPixels ? undefined : stageInUse(this.#gl, "vertex");
      this.fragment = stageInUse(this.#gl, "fragment");
    }
    if (dirty & (Dirty.program | Dirty.textures)) this.#findTextures();

    this.#hasChanged = vertex !== this.vertex || fragment !== this.fragment;
    this.length = 0;
    const coordinates = this.fragment ? this.fragment.coordinates : this.#enabledUnits;
    this.#add((this.sprites = kind.hasPoints ? this.#spriteUnits() & coordinates : 0));
    this.vertexKey.bits = 0;
    if (!isForPixels) this.#addVertexKey(kind, coordinates & ~this.sprites);
    if (!this.fragment) this.#addFragmentKey(kind);
    const count = (this.vertex?.textures.length ?? 0) + (this.fragment?.textures.length ?? 0);
    for (let i = 0; i < count; i++) this.#add(withoutFormat(this.sampled[UNITS + i]!.key));
    return this.#hasChanged || length !== this.length;
  }

  #add(word: number): void {
    if (this.words[this.length] !== word) {
      this.words[this.length] = word;
      this.#hasChanged = true;
    }
    this.length++;
  }

  #findTextures(): void {
    const conflict = samplerConflict(this.vertex, this.fragment);
    if (conflict) invalidOperation(conflict);
    this.#enabledUnits = 0;
    for (let unit = 0; unit < UNITS; unit++) {
      this.sampled[unit] = this.fragment ? undefined : sampledByUnit(this.#gl, unit);
      if (this.sampled[unit]) this.#enabledUnits |= 1 << unit;
    }
    this.#findTexturesOf(this.fragment, this.#findTexturesOf(this.vertex, UNITS));
  }

  #findTexturesOf(stage: UserStage | undefined, at: number): number {
    if (!stage) return at;
    for (const { unit, target, compares } of stage.textures) {
      this.sampled[at++] = sampledByShader(this.#gl, unit[0], target, compares);
    }
    return at;
  }

  #spriteUnits(): number {
    const { point, units } = this.#gl.state;
    let sprites = 0;
    for (let unit = 0; point.sprite && unit < UNITS; unit++) sprites |= units[unit].spriteControl.coordReplace << unit;
    return sprites;
  }

  /** The caller's vertex stage depends on `bits` too, for what is put before it. */
  #addVertexKey(kind: DrawKind, units: number): void {
    const gl = this.#gl;
    const { lighting, transform, fog, clipPlanes, pointParameters, multisample } = gl.state;
    const key = this.vertexKey;
    key.bits = put(VertexBits.clipVertex, clipPlanes.some(isEnabled));
    if (this.vertex) return this.#add(key.bits);

    const { attenuation } = pointParameters;
    if (kind.hasPoints && (attenuation[0] !== 1 || attenuation[1] !== 0 || attenuation[2] !== 0)) {
      const fades = multisample.enabled && drawTarget(gl).target.sampleCount > 1 && !this.fragment;
      key.bits |= VertexBits.pointAttenuation | put(VertexBits.pointFade, fades);
    }
    if (this.fragment ? this.fragment.readsFog : fog.enabled) {
      key.bits |= fog.source === GL.FOG_COORD ? VertexBits.fogFromCoordinate : VertexBits.fogFromDepth;
    }
    key.lights = key.materials = 0;
    if (lighting.enabled) {
      this.#hasHighlights ||= hasHighlights(gl, kind.materials);
      key.bits |= lightingBits(gl) | put(VertexBits.specular, this.#hasHighlights);
      key.lights = lightsKey(gl);
      key.materials = kind.materials;
    }
    let usesNormal = lighting.enabled;
    for (let unit = 0; unit < UNITS; unit++) {
      key.coordinates[unit] = units & (1 << unit) ? coordinatesKey(gl, unit) : 0;
      usesNormal ||= key.coordinates[unit] !== 0;
    }
    key.bits |= put(VertexBits.normalize, usesNormal && transform.normalize);

    this.#add(key.bits);
    this.#add(key.lights);
    this.#add(key.materials | (units << 16));
    for (let unit = 0; units >> unit; unit++) this.#add(key.coordinates[unit]);
  }

  #addFragmentKey(kind: DrawKind): void {
    const gl = this.#gl;
    const { lighting, lightModel, fog, units } = gl.state;
    const isLit = lighting.enabled && !this.vertex;
    const isSeparate = lighting.enabled && lightModel.colorControl === GL.SEPARATE_SPECULAR_COLOR;
    const key = this.fragmentKey;
    key.bits =
      put(FragmentBits.units, this.#enabledUnits) |
      put(FragmentBits.colorSum, isSeparate || (fog.colorSum && !isLit)) |
      put(FragmentBits.pointFade, !!(this.vertexKey.bits & VertexBits.pointFade));
    this.#add(key.bits);

    for (let unit = 0; this.#enabledUnits >> unit; unit++) {
      const sampling = this.sampled[unit]?.key;
      if (sampling === undefined) continue;
      const { environment } = units[unit];
      const mode = environmentModes.indexOf(environment.mode);
      const format = equivalentFormat(environments[mode], baseFormats[get(sampling, SamplingKey.format)]);
      const projects = !!this.vertex || kind.isProjective || changesQ(gl, unit);
      const own = key.units[unit];
      own.bits =
        put(UnitBits.environment, mode) |
        put(UnitBits.format, baseFormats.indexOf(format)) |
        put(UnitBits.projects, projects);
      this.#add(own.bits);
      this.#add((own.sampling = withoutFormat(sampling)));
      if (environment.mode !== GL.COMBINE) continue;
      this.#add((own.rgb = combinerKey(environment, unit, false)));
      this.#add((own.alpha = combinerKey(environment, unit, true)));
    }
  }
}
