// What the checked files know of those that tsconfig.json excludes, and of the server's messages.

type Scene = any;
type Frame = any;
type Target = Element & { picks?: { type: string; text: string }[] };

interface Values {
  scene: Scene;
  look(type: string, value: unknown): any;
  typed(type: string, value: unknown): string;
  read(frame: Frame, name: string, seat?: number): any;
  pieceFor(type: string): string | undefined;
}

declare module "*/dom.js" {
  export function html(selector: string, attributes?: object, ...children: unknown[]): HTMLElement;
  export function svg(selector: string, attributes?: object, ...children: unknown[]): SVGElement;
  export function fill<T extends Element>(node: T, ...children: unknown[]): T;
  export function redraw(node: Element, data: unknown, draw: () => unknown): void;
  export function at(x: number, y: number, scale?: number): { transform: string };
  export function polar(radius: number, degrees: number): [number, number];
  export function range(count: number): number[];
}

declare module "*/page.js" {
  export function say(key: string, values?: Record<string, string>): string;
  export function toast(
    text: string,
    how?: { bad?: boolean; stay?: boolean; detail?: string },
  ): void;
  export function button(label: unknown, onclick: () => unknown, attributes?: object): HTMLElement;
  export function showMistake(text: string): void;
}

declare module "*/board.js";
declare module "*/pieces.js";
declare module "*/values.js";
