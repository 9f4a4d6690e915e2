// The projector's window and the current slide of the speaker's view are two copies of a deck.

const query = new URLSearchParams(location.search);
export const IS_IN_SPEAKERS_VIEW = query.has("receiver");

/** @type {Window | null} */
let twin = query.has("postMessageEvents") ? parent.opener : null;

/** @param {object} [state] */
export function tellTwin(state) {
  // To any origin, since a file has none.
  twin?.postMessage(JSON.stringify({ namespace: "lecturekit", state }), "*");
}

/** @param {(state: any) => void} imitate is given what the twin tells */
export function linkTwins(imitate) {
  window.addEventListener("message", ({ data, source }) => {
    const sender = /** @type {Window | null} */ (source);
    if (!String(data).startsWith('{"namespace":"lecturekit"')) return;
    if (sender !== twin && sender?.parent.opener !== window) return;
    twin = sender;
    const { state } = JSON.parse(data);
    if (state) imitate(state);
  });
  tellTwin();
}
