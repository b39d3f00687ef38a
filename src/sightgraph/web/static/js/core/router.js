// Addresses. A view keeps its settings in the query, so that any state can be linked to.

let onArrival;

export function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter((value) => value != null && value !== "" && value !== false)
      .map((value) => [name, value]),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export const attractionAddress = (id) => address("/attraction", { id });

export const currentQuery = () => new URLSearchParams(location.search);

export function go(to) {
  history.replaceState({ scrolled: scrollY }, "");
  history.pushState(null, "", to);
  onArrival();
}

/** Record the present view's settings, without drawing it again. */
export function keepQuery(query) {
  history.replaceState(history.state, "", address(location.pathname, query));
}

export function startRouter(listener) {
  onArrival = listener;
  history.scrollRestoration = "manual";
  addEventListener("popstate", listener);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    if (
      !link ||
      link.target ||
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.shiftKey ||
      event.altKey
    )
      return;
    event.preventDefault();
    go(link.href);
  });
}
