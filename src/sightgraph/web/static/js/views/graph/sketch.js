// Draws a scene as SVG, for a package that was built without Cytoscape.js. Leaflet zooms and pans it, as a flat map.

import * as L from "../../../vendor/leaflet/leaflet-src.esm.js";
import { svg } from "../../core/dom.js";
import { LARGEST_FIT, LEAST_LEGIBLE, ZOOMS, shortened } from "./look.js";

const MARGIN = 80;
const LONGEST_LABEL = 18;
const LEAST_DRAG_PX = 4;

/** On a flat map, latitude grows upwards and y downwards. */
const pointOf = ({ x, y }) => L.latLng(-y, x);

export function createDrawing(container, spots, onTap, signal) {
  const [minZoom, maxZoom] = ZOOMS.map(Math.log2);
  const map = L.map(container, {
    crs: L.CRS.Simple,
    minZoom,
    maxZoom,
    zoomSnap: 0,
    zoomControl: false,
    attributionControl: false,
    zoomAnimation: false,
    keyboard: false,
    inertia: false,
  }).setView([0, 0], 0);
  const sheet = svg("svg", { class: "sketch" });
  const overlay = L.svgOverlay(sheet, L.latLngBounds([0, 0], [0, 0])).addTo(map);
  let scene = { nodes: [], links: [] };
  signal.addEventListener("abort", () => map.remove());

  function boundsOf(ids) {
    const corners = ids
      .map((id) => spots.get(id))
      .flatMap(({ x, y }) => [-MARGIN, MARGIN].map((by) => ({ x: x + by, y: y + by })));
    return L.latLngBounds(corners.map(pointOf));
  }

  function fitTo(ids) {
    map
      .invalidateSize({ animate: false })
      .fitBounds(boundsOf(ids), { maxZoom: Math.log2(LARGEST_FIT), animate: false });
  }

  /** A press on a node drags it if the pointer moves, and chooses it otherwise. */
  function press(id, down) {
    const [held, from] = [new AbortController(), spots.get(id)];
    let moved = false;
    const move = ({ clientX, clientY }) => {
      const [right, below, scale] = [clientX - down.clientX, clientY - down.clientY, 2 ** map.getZoom()];
      moved ||= Math.hypot(right, below) >= LEAST_DRAG_PX;
      if (!moved) return;
      spots.set(id, { x: from.x + right / scale, y: from.y + below / scale });
      paint();
    };
    const release = ({ type }) => {
      held.abort();
      map.dragging.enable();
      if (!moved && type === "pointerup") onTap(id);
    };
    map.dragging.disable();
    // Painting replaces the node, so the container takes the pointer.
    container.setPointerCapture(down.pointerId);
    for (const [type, listener] of Object.entries({ pointermove: move, pointerup: release, pointercancel: release })) {
      container.addEventListener(type, listener, { signal: held.signal });
    }
  }

  function link({ source, target, label, look }) {
    const [from, to] = [spots.get(source), spots.get(target)];
    return svg(
      "g",
      { class: `link ${look}` },
      svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
      svg("text", { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 + 4 }, label),
    );
  }

  function node({ id, label, colour, size, look }) {
    const { x, y } = spots.get(id);
    const onpointerdown = (event) => event.isPrimary && event.button === 0 && press(id, event);
    return svg(
      "g",
      { class: `node ${look}`, transform: `translate(${x} ${y})`, onpointerdown },
      svg("title", {}, label),
      svg("circle", { r: size / 2, fill: colour }),
      svg("text", { y: look === "fold" ? 4 : size / 2 + 17 }, shortened(label, LONGEST_LABEL)),
    );
  }

  const allIds = () => scene.nodes.map(({ id }) => id);

  function paint() {
    const bounds = boundsOf(allIds());
    const [left, top] = [bounds.getWest(), -bounds.getNorth()];
    sheet.setAttribute("viewBox", [left, top, bounds.getEast() - left, -bounds.getSouth() - top].join(" "));
    sheet.replaceChildren(...scene.links.map(link), ...scene.nodes.map(node));
    overlay.setBounds(bounds);
  }

  function draw(next) {
    const grew = next.nodes.length !== scene.nodes.length;
    scene = next;
    paint();
    if (!grew) return;
    fitTo(allIds());
    if (2 ** map.getZoom() < LEAST_LEGIBLE) fitTo(scene.focus);
  }

  return { draw, zoom: (factor) => map.setZoom(map.getZoom() + Math.log2(factor)), fit: () => fitTo(allIds()) };
}
