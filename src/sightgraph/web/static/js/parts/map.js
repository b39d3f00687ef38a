// A Leaflet map of labelled pins. Every map stands beside a list of the same places, which is what keyboards and
// screen readers use.

import * as L from "../../vendor/leaflet/leaflet-src.esm.js";
import { h } from "../core/dom.js";
import { site } from "../core/site.js";
import { t } from "../core/words.js";
import { icon } from "./icons.js";
import { PIN, arrange } from "./pins.js";

const RING_STEPS_KM = [0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
const OSM_COPYRIGHT = "https://www.openstreetmap.org/copyright";

export const hasPosition = (place) => place.latitude !== null && place.longitude !== null;
const positionOf = (place) => L.latLng(place.latitude, place.longitude);

function addControl(map, position, element) {
  Object.assign(L.control({ position }), { onAdd: () => element }).addTo(map);
}

function addGround(map) {
  L.control.zoom({ zoomInTitle: t("map.zoomIn"), zoomOutTitle: t("map.zoomOut") }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);
  addControl(map, "topright", h("div.north", { "aria-hidden": true }, icon("north"), t("map.north")));
  if (!site.tiles) return;
  L.tileLayer(site.tiles.url, { maxZoom: 18 }).addTo(map);
  const { credit } = site.tiles;
  const linked = credit.includes("OpenStreetMap") ? h("a", { href: OSM_COPYRIGHT, target: "_blank" }, credit) : credit;
  addControl(map, "bottomright", h("div.leaflet-control-attribution", linked));
}

function rings(map, centre, spots) {
  const kmPerPixel = map.distance(map.containerPointToLatLng([0, 0]), map.containerPointToLatLng([100, 0])) / 100_000;
  const step = RING_STEPS_KM.find((km) => km / kmPerPixel > 70);
  return (step ? [1, 2, 3, 4] : []).flatMap((count) => {
    const km = Number((count * step).toFixed(1));
    const label = L.divIcon({ className: "ring-label", iconSize: [80, 14], html: h("span", t("map.km", { km })) });
    const south = [centre.lat - km / 111.2, centre.lng];
    const { x, y } = map.latLngToContainerPoint(south);
    const isCovered = spots.some((spot) => Math.abs(spot.y - y) < PIN && Math.abs(spot.x - x) < PIN + spot.labelWidth);
    const ring = L.circle(centre, { radius: km * 1000, pane: "rings", className: "ring", interactive: false });
    return isCovered
      ? [ring]
      : [ring, L.marker(south, { icon: label, pane: "rings", interactive: false, keyboard: false })];
  });
}

function marker(pin, order) {
  const html = h("span", h("span.dot", pin.symbol ? icon(pin.symbol) : pin.number), h("span.label", pin.name));
  const look = L.divIcon({ className: `pin ${pin.look ?? ""}`, iconSize: [PIN, PIN], html });
  return L.marker(positionOf(pin), { icon: look, keyboard: false, zIndexOffset: 1000 - 10 * order }).on("click", () =>
    pin.onclick?.(),
  );
}

/**
 * `show` takes pins with a name, latitude and longitude, a `number` or `symbol`, and perhaps an `id`, `look` and
 * `onclick`. An `inset` map leaves scrolling and swiping to the page.
 */
export function createMap(label, signal, { inset = false, route = false } = {}) {
  const canvas = h("div.map", { role: "group", "aria-label": label });
  const note = h("p.badge", { hidden: true });
  const element = h(`div.map-frame.${inset ? "inset" : "beside"}`, canvas, note);
  const map = L.map(canvas, {
    zoomControl: false,
    attributionControl: false,
    zoomAnimation: false,
    trackResize: false,
    zoomSnap: site.tiles ? 1 : 0.25,
    maxZoom: 18,
    scrollWheelZoom: !inset,
    dragging: !(inset && L.Browser.mobile),
  }).setView([0, 0], 2);
  // The rings lie under the tiles, so they show just where there are none.
  map.createPane("rings").style.zIndex = 150;
  map.getPane("mapPane").setAttribute("aria-hidden", "true");
  const [markers, lines] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map)];
  let pins = [];
  let grounded = false;

  function tidy() {
    lines.clearLayers();
    if (!pins.length || !canvas.clientWidth) return;
    const wanted = pins.map((pin) => ({
      ...map.latLngToContainerPoint(positionOf(pin)),
      labelWidth: pin.marker.getElement().querySelector(".label").offsetWidth,
    }));
    const spots = arrange(wanted, canvas.clientWidth);
    for (const [index, { x, y, minor, side }] of spots.entries()) {
      const { classList } = pins[index].marker.setLatLng(map.containerPointToLatLng([x, y])).getElement();
      classList.toggle("minor", minor);
      classList.toggle("crowded", !side);
      classList.toggle("west", side ? side === "west" : x > canvas.clientWidth / 2);
    }
    for (const ring of rings(map, positionOf(pins[0]), spots)) lines.addLayer(ring);
    if (route)
      lines.addLayer(
        L.polyline(
          [...pins, pins[0]].map((pin) => pin.marker.getLatLng()),
          { className: "route", interactive: false },
        ),
      );
  }

  function fit() {
    if (!canvas.clientWidth || !pins.length || signal.aborted) return;
    map.invalidateSize({ animate: false });
    map.fitBounds(L.latLngBounds(pins.map(positionOf)), { padding: [56, 48], maxZoom: 15, animate: false });
    // Only now, so that no tile is fetched for a view that nobody sees.
    if (!grounded) addGround(map);
    grounded = true;
    tidy();
  }

  function show(given) {
    if (signal.aborted) return;
    markers.clearLayers();
    lines.clearLayers();
    pins = given.filter(hasPosition).map((pin, order) => ({ ...pin, marker: marker(pin, order).addTo(markers) }));
    const count = given.length - pins.length;
    note.textContent = pins.length ? t("map.missing", { count }) : t("map.none");
    note.hidden = pins.length > 0 && count === 0;
    fit();
  }

  function light(id) {
    for (const pin of pins) pin.marker.getElement()?.classList.toggle("lit", pin.id === id);
  }

  const watcher = new ResizeObserver(fit);
  watcher.observe(canvas);
  // Laying a page out for paper does not wake the observer.
  matchMedia("print").addEventListener("change", fit, { signal });
  map.on("zoomend", tidy);
  signal.addEventListener("abort", () => {
    watcher.disconnect();
    map.remove();
  });
  return { element, show, light };
}

/** Light an attraction's pin while the pointer or the focus is on its element. */
export function lightsPin(element, map, id) {
  for (const event of ["pointerenter", "focusin"]) element.addEventListener(event, () => map.light(id));
  for (const event of ["pointerleave", "focusout"]) element.addEventListener(event, () => map.light(null));
  return element;
}
