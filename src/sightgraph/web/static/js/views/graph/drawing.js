// Draws a scene with Cytoscape.js.

import cytoscape from "../../../vendor/cytoscape/cytoscape.js";
import { COLOURS, LARGEST_FIT, LEAST_LEGIBLE, ZOOMS, shortened } from "./look.js";

const [GROUND, INK, MUTED] = ["#f4f0e5", "#1f2826", "#5c645f"];
const LONGEST_LABEL = 36;

/** Cytoscape.js breaks lines only at spaces, so Chinese is given invisible ones. */
function breakable(label) {
  return shortened(label, LONGEST_LABEL).replace(/\p{Script=Han}(?=\p{Script=Han})/gu, "$&\u200b");
}

function styles(font) {
  const text = {
    label: "data(label)",
    "font-family": font,
    "text-background-color": GROUND,
    "text-background-opacity": 0.9,
    "text-background-padding": 2,
  };
  return Object.entries({
    node: {
      ...text,
      width: "data(size)",
      height: "data(size)",
      "background-color": "data(colour)",
      color: INK,
      "font-size": 13,
      "font-weight": 500,
      "text-valign": "bottom",
      "text-margin-y": 6,
      "text-wrap": "wrap",
      "text-max-width": 124,
      "overlay-opacity": 0,
      "text-events": "yes",
    },
    "node.selected": {
      "underlay-color": "data(colour)",
      "underlay-opacity": 0.2,
      "underlay-padding": 7,
      "underlay-shape": "ellipse",
      "font-weight": 700,
      "text-margin-y": 10,
    },
    "node.fold": {
      "border-width": 1.5,
      "border-style": "dashed",
      "border-color": MUTED,
      "text-valign": "center",
      "text-margin-y": 0,
      "text-background-opacity": 0,
      "font-size": 12,
    },
    edge: {
      ...text,
      width: 1.25,
      "line-color": "#c9c1ad",
      "curve-style": "bezier",
      color: MUTED,
      "font-size": 11,
      events: "no",
    },
    "edge.path": { width: 2.5, "line-color": COLOURS.marked, color: COLOURS.marked, "font-size": 12 },
    "edge.fold": { "line-style": "dashed" },
  }).map(([selector, style]) => ({ selector, style }));
}

export function createDrawing(container, spots, onTap, signal) {
  const style = styles(getComputedStyle(container).fontFamily.replaceAll('"', ""));
  const [minZoom, maxZoom] = ZOOMS;
  const cy = cytoscape({ container, style, minZoom, maxZoom, boxSelectionEnabled: false, autounselectify: true });
  cy.on("tap", "node", ({ target }) => onTap(target.id()));
  cy.on("dragfree", "node", ({ target }) => spots.set(target.id(), { ...target.position() }));
  cy.on("mouseover mouseout", "node", ({ type }) => container.classList.toggle("pointing", type === "mouseover"));
  signal.addEventListener("abort", () => cy.destroy());

  function fitTo(elements) {
    cy.resize().fit(elements, Math.min(48, cy.width() / 30));
    if (cy.zoom() > LARGEST_FIT) cy.zoom(LARGEST_FIT).center(elements);
  }

  function draw({ nodes, links, focus }) {
    const grew = nodes.length !== cy.nodes().length;
    cy.batch(() => {
      cy.elements().remove();
      cy.add(
        nodes.map((data) => ({
          group: "nodes",
          data: { ...data, label: breakable(data.label) },
          classes: data.look,
          position: { ...spots.get(data.id) },
        })),
      );
      cy.add(links.map((data) => ({ group: "edges", data, classes: data.look })));
    });
    if (!grew) return;
    fitTo(cy.elements());
    if (cy.zoom() < LEAST_LEGIBLE) fitTo(cy.nodes().filter((node) => focus.includes(node.id())));
  }

  const zoom = (factor) =>
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  return { draw, zoom, fit: () => fitTo(cy.elements()) };
}
