// htmx refreshes the element #live. This keeps that from getting in a reader's way.
"use strict";

const offline = document.getElementById("offline");
let pressing = false;

document.addEventListener("pointerdown", () => (pressing = true));
for (const release of ["pointerup", "pointercancel"]) {
  document.addEventListener(release, () => setTimeout(() => (pressing = false)));
}

// A button that is replaced while it is held down is never clicked.
function busy() {
  const log = document.getElementById("log");
  const readingLog = log !== null && log.scrollTop < 0 && log.matches(":hover, :focus");
  return pressing || readingLog || getSelection().type === "Range";
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (busy()) event.detail.shouldSwap = false;
});

document.addEventListener("htmx:afterRequest", (event) => {
  const status = event.detail.xhr.status;
  offline.hidden = status > 0 && status < 500;
  if (status === 401 || status === 404) location.assign(event.detail.pathInfo.requestPath);
});
