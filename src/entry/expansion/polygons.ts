// Draws each face of a polygon filled, as its outline or as its corners (OpenGL 2.1, sections 3.5.4 and 3.5.5). The
// device would see only the quads that this makes, so facing, culling and the depth slope are all worked out here.
import type { Value } from "../../builder/pass.ts";
import { f32, toValue, u32, vec2f } from "../../builder/values.ts";
import { rasterVaryings, type Primitive } from "../../state/raster.ts";
import { drawNumbers } from "../draw-numbers.ts";
import { VERTICES_PER_QUAD, type Expander } from "../expander.ts";
import { choose, lanesOf, yes, type Placement, type ShadedPrimitive } from "./geometry.ts";
import { placeOnLine, stippleSteps } from "./lines.ts";
import { placePoint } from "./points.ts";
import { shadePrimitive, sumOverRun } from "./primitives.ts";
import { clipSegment } from "./segment.ts";
import { growTriangle } from "./smooth-polygons.ts";

/** The corners that the three quads start at, in the order in which Mesa draws a triangle's edges. */
const QUAD_STARTS = [2, 0, 1];

/** One drawn vertex of one triangle. */
class PolygonVertex {
  readonly #b: Expander;
  readonly #number: Value;
  readonly #vertex: Value;
  readonly #quad: Value;
  readonly #triangle: ShadedPrimitive;
  /** For each corner, the cross product of the other two's x, y and w, which holds even behind the eye. */
  readonly #crosses: readonly Value[];
  /** Positive where the corners run counter-clockwise. */
  readonly area: Value;

  constructor(b: Expander, number: Value, vertex: Value, triangle: ShadedPrimitive) {
    const planar = triangle.corners.map(({ position }) => b.swizzle(position, "xyw"));
    this.#b = b;
    this.#number = number;
    this.#vertex = vertex;
    this.#quad = b.divide(vertex, VERTICES_PER_QUAD);
    this.#triangle = triangle;
    this.#crosses = planar.map((_, i) => b.math("cross", planar[(i + 1) % 3], planar[(i + 2) % 3]));
    // By differences, so that a small triangle far from the middle of the screen keeps its sign.
    const sides = b.math("cross", b.subtract(planar[1], planar[0]), b.subtract(planar[2], planar[0]));
    this.area = b.math("dot", planar[0], sides);
  }

  /** A slope factor and a number of units, as a change of z over w. */
  #offset(numbers: Value): Value {
    const b = this.#b;
    const [first, ...others] = this.#triangle.corners.map(({ position }, i) =>
      b.multiply(b.swizzle(this.#crosses[i], "xy"), b.swizzle(position, "z")),
    );
    const gradient = b.divide(b.math("abs", b.add(first, b.add(others[0], others[1]))), b.viewportSize());
    const steepest = b.divide(b.math("max", ...lanesOf(b, gradient)), b.math("max", b.math("abs", this.area), 1e-30));
    const unit = toValue(b.draft.addedResources.uniform("depthUnit", "depthUnit", f32, drawNumbers.depthUnit));
    return b.math("dot", numbers, b.vector(b.multiply(steepest, 2), b.multiply(unit, b.depthFromZero ? 1 : 2)));
  }

  #polygonOffset(mode: "line" | "point"): Value | undefined {
    const b = this.#b;
    if (!b.draft.builtInState.polygonOffset?.[mode]) return undefined;
    return this.#offset(b.uniformOf("polygonOffset", "polygonOffset", vec2f));
  }

  /** What belongs to the corner that this quad starts at, or to one `ahead` of it. */
  #ofCorner(value: (corner: number) => Value, ahead = 0): Value {
    return choose(
      this.#b,
      this.#quad,
      QUAD_STARTS.map((start) => value((start + ahead) % 3)),
    );
  }

  readonly #weightsOf = (corner: number): Value => this.#b.vector(...[0, 1, 2].map((i) => Number(i === corner)));
  readonly #positionOf = (corner: number): Value => this.#triangle.corners[corner].position;
  readonly #isOutline = (corner: number): Value => this.#triangle.isOutline[corner];

  #stippleCounter(): Value {
    const b = this.#b;
    const stepsOf = ({ corners, isOutline }: ShadedPrimitive, start: number): Value => {
      const edge = clipSegment(b, corners[start].position, corners[(start + 1) % 3].position);
      return b.select(isOutline[start], stippleSteps(b, edge), 0);
    };
    const earlier = sumOverRun(b, this.#number, (number) => {
      const triangle = shadePrimitive(b, number);
      return QUAD_STARTS.map((start) => stepsOf(triangle, start)).reduce((sum, steps) => b.add(sum, steps));
    });
    const second = b.add(earlier, stepsOf(this.#triangle, QUAD_STARTS[0]));
    return choose(b, this.#quad, [earlier, second, b.add(second, stepsOf(this.#triangle, QUAD_STARTS[1]))]);
  }

  line(): Placement {
    const b = this.#b;
    const counter = b.draft.context.raster.stipplesLines ? this.#stippleCounter() : undefined;
    const segment = clipSegment(b, this.#ofCorner(this.#positionOf), this.#ofCorner(this.#positionOf, 1));
    const placed = placeOnLine(b, segment, counter, this.#polygonOffset("line"));
    const [start, end] = lanesOf(b, placed.weights).map((weight, i) =>
      b.multiply(this.#ofCorner(this.#weightsOf, i), weight),
    );
    return { ...placed, weights: b.add(start, end), isShown: b.and(placed.isShown, this.#ofCorner(this.#isOutline)) };
  }

  point(): Placement {
    const b = this.#b;
    const size = this.#ofCorner((corner) => this.#triangle.corners[corner].pointSize ?? b.constant(f32, 1));
    const placed = placePoint(b, this.#ofCorner(this.#positionOf), size, this.#polygonOffset("point"));
    const isShown = b.and(placed.isShown, this.#ofCorner(this.#isOutline));
    return { ...placed, weights: this.#ofCorner(this.#weightsOf), isShown };
  }

  triangle(): Placement {
    const b = this.#b;
    const { context, addedResources } = b.draft;
    const own = (value: (corner: number) => Value): Value => choose(b, this.#vertex, [0, 1, 2].map(value));
    const isShown = b.compare("less", this.#vertex, 3);
    const plain = { position: own(this.#positionOf), weights: own(this.#weightsOf), isShown, varyings: {} };
    const placed = context.raster.smoothsPolygons ? growTriangle(b, this.#triangle, plain) : plain;

    const bias = this.#offset(toValue(addedResources.uniform("depthBias", "depthBias", vec2f, drawNumbers.depthBias)));
    const shift = b.vector(0, 0, b.multiply(bias, b.swizzle(placed.position, "w")), 0);
    return { ...placed, position: b.add(placed.position, shift) };
  }
}

/** Each face has varyings that the other lacks, and that the passes do not use there. */
function byFacing(b: Expander, isFront: Value, front: Placement, back: Placement): Placement {
  const varyings = { ...front.varyings, ...back.varyings };
  return {
    position: b.select(isFront, front.position, back.position),
    weights: b.select(isFront, front.weights, back.weights),
    isShown: b.select(isFront, front.isShown, back.isShown),
    varyings,
  };
}

/** `vertex` counts the drawn vertices of triangle `number`. */
export function placeOnPolygon(b: Expander, number: Value, vertex: Value, triangle: ShadedPrimitive): Placement {
  const { settings, context } = b.draft;
  const { front, back } = context.raster;
  const drawn = new PolygonVertex(b, number, vertex, triangle);
  const place = (as: Primitive): Placement => drawn[as]();

  const isFront = b.compare(settings.frontFace === "cw" ? "less" : "greater", drawn.area, 0);
  const survives = { none: yes(b), back: isFront, front: b.not(isFront) }[settings.cullMode];
  const placed = front === back ? place(front) : byFacing(b, isFront, place(front), place(back));
  const facing = b.select(isFront, b.constant(u32, 1), 0);
  return {
    ...placed,
    isShown: b.and(placed.isShown, survives),
    varyings: { ...placed.varyings, [rasterVaryings.facing]: facing },
  };
}
