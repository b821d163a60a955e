import type { Container } from "pixi.js";

/**
 * A part of the scene in which "inherit" may mean something else than it does to Pixi. Pixi passes no mode into a
 * render group, and passes one into a filter, where there is no backdrop to blend with.
 */
export interface Scope {
  readonly root?: Container;
  /** The mode of the root, and of all that inherits from it. */
  readonly mode: string;
  /** What Pixi takes that mode to be. */
  readonly pixiMode: string;
}

export function modeOf(container: Container, scope: Scope): string {
  for (let at: Container | null = container; at; at = at.parent) {
    if (at === scope.root) return scope.mode;
    if (at.localBlendMode !== "inherit") return at.localBlendMode;
  }
  // Bitmap text is drawn by a stand-in, which is not in the scene.
  return container.groupBlendMode === scope.pixiMode ? scope.mode : container.groupBlendMode;
}
