// GLUT's pop-up menus, shown as buttons over the page.
import type { CFunction, Host } from "../host.ts";
import type { Loop } from "./loop.ts";
import type { GlutWindow } from "./window.ts";

type Item = { label: string; value: number } | { label: string; submenu: number };

interface Menu {
  readonly id: number;
  readonly callback: number;
  readonly items: Item[];
}

export class Menus {
  current: Menu | undefined;
  readonly #host: Host;
  readonly #loop: Loop;
  readonly #all = new Map<number, Menu>();
  #lastId = 0;
  /** From `glutMenuStatusFunc`, which takes the pointer's position too, or from `glutMenuStateFunc`. */
  #status = { pointer: 0, takesPoint: false };

  constructor(host: Host, loop: Loop) {
    this.#host = host;
    this.#loop = loop;
  }

  functions(): Record<string, CFunction> {
    const entry = (label: number, value: number): Item => ({ label: this.#host.readText(label), value });
    const branch = (label: number, submenu: number): Item => ({ label: this.#host.readText(label), submenu });
    const replace = (position: number, ...items: Item[]): void => {
      if (this.current?.items[position - 1]) this.current.items.splice(position - 1, 1, ...items);
    };
    return {
      glutCreateMenu: (callback) => {
        this.current = { id: ++this.#lastId, callback, items: [] };
        this.#all.set(this.current.id, this.current);
        return this.current.id;
      },
      glutDestroyMenu: (id) => {
        this.#all.delete(id);
        if (this.current?.id === id) this.current = undefined;
      },
      glutGetMenu: () => this.current?.id ?? 0,
      glutSetMenu: (id) => void (this.current = this.#all.get(id) ?? this.current),
      glutAddMenuEntry: (label, value) => this.current?.items.push(entry(label, value)),
      glutAddSubMenu: (label, submenu) => this.current?.items.push(branch(label, submenu)),
      glutChangeToMenuEntry: (position, label, value) => replace(position, entry(label, value)),
      glutChangeToSubMenu: (position, label, submenu) => replace(position, branch(label, submenu)),
      glutRemoveMenuItem: (position) => replace(position),
      glutAttachMenu: (button) => void this.#loop.current?.menus.set(button, this.current?.id ?? 0),
      glutDetachMenu: (button) => this.#loop.current?.menus.delete(button),
      glutMenuStatusFunc: (pointer) => void (this.#status = { pointer, takesPoint: true }),
      glutMenuStateFunc: (pointer) => void (this.#status = { pointer, takesPoint: false }),
    };
  }

  /** Shows the menu of the button that was pressed, and tells whether it has one. */
  popUp(window: GlutWindow, event: PointerEvent): boolean {
    const menu = this.#all.get(window.menus.get(event.button) ?? 0);
    if (!menu) return false;
    const call = (pointer: number, args: number[], menu: Menu): void =>
      this.#loop.call(pointer, args, () => {
        this.current = menu;
        if (this.#loop.windows.has(window.id)) this.#loop.select(window);
      });
    const tellStatus = (isInUse: number): void =>
      call(this.#status.pointer, [isInUse, ...(this.#status.takesPoint ? window.pointOf(event) : [])], menu);

    const dialog = document.body.appendChild(document.createElement("dialog"));
    const close = (): void => {
      if (!dialog.isConnected) return;
      dialog.remove();
      tellStatus(0);
    };
    const choose = (from: Menu, value: number): void => {
      close();
      call(from.callback, [value], from);
    };
    dialog.append(this.#list(menu, choose, []));
    dialog.addEventListener("close", close);
    dialog.addEventListener("pointerdown", ({ target }) => target === dialog && close());
    dialog.addEventListener("contextmenu", (click) => click.preventDefault());
    for (const type of ["keydown", "keyup"]) dialog.addEventListener(type, (key) => key.stopPropagation());
    dialog.style.cssText = "margin: 0; padding: 0; border-width: 1px";
    dialog.showModal();
    dialog.style.left = `${Math.max(0, Math.min(event.clientX, innerWidth - dialog.offsetWidth))}px`;
    dialog.style.top = `${Math.max(0, Math.min(event.clientY, innerHeight - dialog.offsetHeight))}px`;
    tellStatus(1);
    return true;
  }

  /** `outer` is the menus that this one is inside, since a program may make a menu its own submenu. */
  #list(menu: Menu, choose: (menu: Menu, value: number) => void, outer: Menu[]): HTMLElement {
    const list = document.createElement("div");
    list.style.cssText = `display: grid; font: menu; margin-left: ${outer.length > 0 ? 1 : 0}em`;
    for (const item of menu.items) {
      const label = document.createElement("value" in item ? "button" : "summary");
      label.textContent = item.label;
      label.style.cssText = "padding: 0.3em 0.8em; border: 0; background: none; font: inherit; text-align: left";
      if ("value" in item) {
        list.appendChild(label).addEventListener("click", () => choose(menu, item.value));
        continue;
      }
      const submenu = this.#all.get(item.submenu);
      if (!submenu || outer.includes(submenu)) continue;
      list.appendChild(document.createElement("details")).append(label, this.#list(submenu, choose, [...outer, menu]));
    }
    return list;
  }
}
