// A context's records of plain state, and the indexes that `glEnable`, `glGet` and the attribute stacks find them by.
import * as GL from "../api/enums.ts";
import { MAX_IMAGE_UNITS, MAX_LIGHTS, MAX_TEXTURE_UNITS } from "../limits.ts";
import * as pixels from "../pixels/tables.ts";
import type { Created, Entry, Place, Table } from "./table.ts";
import * as tables from "./tables.ts";

/** A record that an attribute stack saves when its bit is given. */
export interface Group extends Place {
  readonly bit: number;
}

/** Where the state that a `pname` names is. */
export interface Named {
  readonly entry: Entry;
  /** One record, or one for each texture unit. */
  readonly records: object[];
}

export interface TextureUnit {
  readonly enabled: Created<typeof tables.unitSwitches>;
  readonly environment: Created<typeof tables.environment>;
  readonly filterControl: Created<typeof tables.filterControl>;
  readonly spriteControl: Created<typeof tables.spriteControl>;
  /** For s, t, r and q. */
  readonly generators: readonly Created<(typeof tables.generators)[number]>[];
}

interface Membership {
  readonly isClient?: boolean;
  /** The `pname` of its capability, in a table that several records share. */
  readonly capability?: number;
  /** Says that only its own getter, such as `glGetLight`, answers for rows that are not capabilities. */
  readonly hasOwnGetter?: boolean;
}

const times = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, i) => make(i));
const hasOwnGetter = true;

export class StateRecords {
  readonly groups = { server: [] as Group[], client: [] as Group[] };
  readonly named = new Map<number, Named>();

  readonly transform = this.add(tables.transform, GL.TRANSFORM_BIT);
  readonly clipPlanes = tables.clipPlanes.map((table) => this.add(table, GL.TRANSFORM_BIT));
  readonly view = this.add(tables.view, GL.VIEWPORT_BIT);
  readonly scissor = this.add(tables.scissor, GL.SCISSOR_BIT);
  readonly lighting = this.add(tables.lighting, GL.LIGHTING_BIT);
  readonly lightModel = this.add(tables.lightModel, GL.LIGHTING_BIT);
  readonly lights = times(MAX_LIGHTS, (i) =>
    this.add(tables.light, GL.LIGHTING_BIT, { capability: GL.LIGHT0 + i, hasOwnGetter }),
  );
  readonly fog = this.add(tables.fog, GL.FOG_BIT);
  readonly point = this.add(tables.point, GL.POINT_BIT);
  readonly pointParameters = this.add(tables.pointParameters, GL.POINT_BIT);
  readonly line = this.add(tables.line, GL.LINE_BIT);
  readonly polygon = this.add(tables.polygon, GL.POLYGON_BIT);
  readonly polygonStipple = this.add(tables.polygonStipple, GL.POLYGON_STIPPLE_BIT);
  readonly multisample = this.add(tables.multisample, GL.MULTISAMPLE_BIT);
  readonly depth = this.add(tables.depth, GL.DEPTH_BUFFER_BIT);
  readonly stencil = this.add(tables.stencil, GL.STENCIL_BUFFER_BIT);
  /** The front, the back, and the back of `EXT_stencil_two_side`. */
  readonly stencilFaces = times(3, () => this.add(tables.stencilFace, GL.STENCIL_BUFFER_BIT));
  readonly colorBuffer = this.add(tables.colorBuffer, GL.COLOR_BUFFER_BIT);
  readonly accum = this.add(tables.accum, GL.ACCUM_BUFFER_BIT);
  readonly pack = this.add(pixels.packing, GL.CLIENT_PIXEL_STORE_BIT, { isClient: true });
  readonly unpack = this.add(pixels.unpacking, GL.CLIENT_PIXEL_STORE_BIT, { isClient: true });
  readonly transfer = this.add(pixels.transfer, GL.PIXEL_MODE_BIT);
  readonly zoom = this.add(pixels.zoom, GL.PIXEL_MODE_BIT);
  readonly hints = this.add(tables.hints, GL.HINT_BIT);
  readonly list = this.add(tables.list, GL.LIST_BIT);
  readonly programs = this.add(tables.programs, GL.ENABLE_BIT);
  readonly texturing = this.add(tables.texturing, GL.TEXTURE_BIT);
  readonly units = times(MAX_IMAGE_UNITS, (unit): TextureUnit => {
    // Only the bias has any effect on a unit that fixed function cannot use, so the stacks pass over the rest.
    const [textureBit, pointBit] = unit < MAX_TEXTURE_UNITS ? [GL.TEXTURE_BIT, GL.POINT_BIT] : [0, 0];
    return {
      enabled: this.add(tables.unitSwitches, textureBit),
      environment: this.add(tables.environment, textureBit, { hasOwnGetter }),
      filterControl: this.add(tables.filterControl, GL.TEXTURE_BIT, { hasOwnGetter }),
      spriteControl: this.add(tables.spriteControl, pointBit, { hasOwnGetter }),
      generators: tables.generators.map((table) => this.add(table, textureBit, { hasOwnGetter })),
    };
  });
  readonly evaluation = this.add(tables.evaluation, GL.EVAL_BIT);
  /** For curves, then for surfaces. */
  readonly maps = [GL.MAP1_COLOR_4, GL.MAP2_COLOR_4].map((first) =>
    times(tables.MAP_COUNT, (i) => this.add(tables.mapSwitch, GL.EVAL_BIT, { capability: first + i })),
  );

  constructor() {
    this.lights[0].diffuse.fill(1);
    this.lights[0].specular.fill(1);
  }

  /** The index of the active texture unit. */
  get activeUnit(): number {
    return this.texturing.activeTexture - GL.TEXTURE0;
  }

  /** Makes a record that `glEnable`, `glGet` and the attribute stacks know. */
  add<T extends Table>(
    table: T,
    bit: number,
    { isClient = false, capability, hasOwnGetter }: Membership = {},
  ): Created<T> {
    const record = table.create();
    if (bit) this.groups[isClient ? "client" : "server"].push({ table, record, bit });
    for (const entry of table.entries) {
      const pname = entry.kind === "capability" ? (capability ?? entry.pname) : hasOwnGetter ? 0 : entry.pname;
      if (!pname) continue;
      if (!this.named.has(pname)) this.named.set(pname, { entry, records: [] });
      this.named.get(pname)!.records.push(record);
    }
    return record as Created<T>;
  }
}
